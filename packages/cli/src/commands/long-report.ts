import { daemonWarning } from '@aiq/api/client';
import { sessionReport } from '@aiq/api/report/session-report';
import { resolveSession } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { env, open } from '../context.ts';
import { print, printJson } from '../output.ts';
import { screenWidth } from '../views/layout.ts';
import { reportLines } from '../views/report.ts';

export async function report(target: string, { json, full }: { json?: boolean; full?: boolean }): Promise<void> {
  const pool = open();
  const { id } = resolveSession(pool.db, target, workspaceOf(process.cwd())).state;
  const found = await sessionReport(pool, id, env);
  const warning = found.outcome === 'running' && (await daemonWarning(pool.paths, 'this is as it last saw it'));
  if (warning) found.needs_you.unshift(warning);
  if (json) printJson(found);
  else print(reportLines(found, { width: screenWidth(), now: Date.now() }, full).join('\n'));
}
