import { daemonStatus } from '@aiq/daemon/api/client';
import { sessionReport } from '@aiq/daemon/report/session-report';
import { workspaceOf } from '@aiq/pool/workspace';
import { resolveSession } from '@aiq/store/sessions';
import { env, open } from '../context.ts';
import { print, printJson } from '../output.ts';
import { screenWidth } from '../views/layout.ts';
import { reportLines } from '../views/report.ts';

export async function report(target: string, { json, full }: { json?: boolean; full?: boolean }): Promise<void> {
  const pool = open();
  const { id } = resolveSession(pool.db, target, workspaceOf(process.cwd())).state;
  const found = await sessionReport(pool, id, env);
  if (found.outcome === 'running' && !(await daemonStatus(pool.paths)))
    found.needs_you.unshift('The daemon is not running, so this is as it last saw it. `aiq daemon start` resumes it.');
  if (json) printJson(found);
  else print(reportLines(found, { width: screenWidth(), now: Date.now() }, full).join('\n'));
}
