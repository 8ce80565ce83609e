import { existsSync } from 'node:fs';
import { call } from '@aiq/api/client';
import { ensureDaemon } from '@aiq/api/daemon-control';
import { refusal } from '@aiq/core/errors';
import { waitingAsks } from '@aiq/core/session/asks';
import type { Session } from '@aiq/core/session/state';
import { boundsWords, whenHeard } from '@aiq/core/session/status';
import { resolveSession, sessionById, sessionSpec } from '@aiq/store/sessions';
import { workspaceOf } from '@aiq/workspace/locate';
import { quote } from 'shlex';
import { attachTo } from '../attach.ts';
import { env, open } from '../context.ts';
import { print } from '../output.ts';
import { firstCheckLines } from '../views/first-check.ts';
import { undoneLines } from '../views/undone.ts';

async function reach(target: string) {
  const pool = open();
  const { state } = resolveSession(pool.db, target, workspaceOf(process.cwd()));
  await ensureDaemon(pool.paths, pool.env);
  const now = () => sessionById(pool.db, state.id)?.state ?? state;
  return { pool, id: state.id, state, now };
}

export async function attach(target: string): Promise<void> {
  const { pool, id } = await reach(target);
  await attachTo(pool, id);
}

function drainWords(before: Session, after: Session): string {
  const { launch, outlook } = before;
  if (!launch) return 'It has no agent to move. `aiq long list` says what it waits for.';
  if (launch.ending) return 'It no longer waits for its commands.';
  if (after.launch?.token !== launch.token || after.launch.ending) return 'It moves now.';
  const alone = outlook.forecast?.next === null ? ' No other account has room, so it may start again where it is.' : '';
  return `It moves once the agent has wrapped up. The agent is asked ${whenHeard(after, Date.now())}${alone}`;
}

export async function drain(target: string): Promise<void> {
  const { pool, id, state, now } = await reach(target);
  await call(pool.paths, 'long.drain', { id });
  print(`Session ${id}: ${drainWords(state, now())}`);
}

export async function pause(target: string): Promise<void> {
  const { pool, id } = await reach(target);
  await call(pool.paths, 'long.pause', { id });
  print(`Session ${id} is paused. Its commands run on, and it sends no request until \`aiq long resume\`.`);
}

export async function set(target: string, options: { until?: string | false; stopAt?: string | false }): Promise<void> {
  if (options.until === undefined && options.stopAt === undefined)
    throw refusal('bad-flags', 'There is nothing to set. Give --until or --stop-at.');
  const { parseStopTime } = await import('@aiq/api/stop-time');
  const until = options.until === false ? null : options.until;
  const stopAt =
    typeof options.stopAt === 'string'
      ? parseStopTime(options.stopAt, new Date())
      : options.stopAt === false
        ? null
        : undefined;
  const { pool, id, state, now } = await reach(target);
  await call(pool.paths, 'long.set', { id, until, stopAt });
  print(`Session ${id}: ${boundsWords({ until, stopAt }, Date.now())}`);
  const found = until && until !== state.settings.until && now().job?.firstCheck;
  if (found) print(...firstCheckLines(found, 'If that is a typo, set it again.'));
}

export async function stop(target: string): Promise<void> {
  const { pool, id, state } = await reach(target);
  await call(pool.paths, 'long.stop', { id, env });
  const kept = `Its worktree stays, since not all in it is on a branch. \`git worktree remove --force ${quote(state.workspace)}\` removes it.`;
  if (sessionSpec(pool.db, id).worktree)
    print(existsSync(state.workspace) ? kept : 'Its work is on its branch, so its worktree is removed.');
  print(`Session ${id} has stopped. \`aiq long report ${id}\` sums it up.`);
}

export async function say(target: string, text: string): Promise<void> {
  const { pool, id, state, now } = await reach(target);
  await call(pool.paths, 'long.say', { id, text });
  const asks = state.launch ? waitingAsks(state.launch) : [];
  if (asks.some(({ kind }) => kind === 'question')) print('The agent has your answer.');
  else if (asks.length > 0)
    print('The agent has this, in place of the permission. Only `aiq long attach` can give that.');
  else print(`The agent gets this ${whenHeard(now(), Date.now())}`);
}

export async function undo(target: string, { to }: { to?: number }): Promise<void> {
  const { pool, id } = await reach(target);
  print(...undoneLines(await call(pool.paths, 'long.undo', { id, to, env }), `aiq long undo ${id}`));
}
