import { daemonWarning } from '@aiq/api/client';
import { type SessionView, sessionView } from '@aiq/api/documents/sessions';
import { socketPath } from '@aiq/store/paths';
import { listedSessions, recentSessions } from '@aiq/store/sessions';
import { open } from '../context.ts';
import { colour, indent, paintState, plain, print, printJson, shortPath } from '../output.ts';
import { table } from '../table.ts';

function lines(views: SessionView[]): string[] {
  const [head = '', ...rows] = table([
    ['SESSION', 'STATE', 'ACCOUNT', 'WORKSPACE'],
    ...views.map(({ id, state, account, workspace }) => [id, paintState(state), account ?? '-', shortPath(workspace)]),
  ]);
  const details = ({ reason, forecast }: SessionView) =>
    [reason, forecast?.summary].flatMap((text) => (text ? [indent(plain(text))] : []));
  return [colour.dim(head), ...views.flatMap((view, index) => [rows[index] ?? '', ...details(view)])];
}

export async function list({ json, all }: { json?: boolean; all?: boolean }): Promise<void> {
  const { db, paths } = open();
  const socket = socketPath(paths, 'tmux');
  const records = all ? recentSessions(db, -1).reverse() : listedSessions(db);
  const views = records.map((record) => sessionView(record, socket, Date.now()));
  if (json) printJson(views);
  else if (views.length === 0) print('There are no sessions. `aiq long claude` starts one.');
  else {
    print(...lines(views));
    const warning = await daemonWarning(paths, 'this is as it last saw them');
    if (warning) print('', colour.red(warning));
  }
}
