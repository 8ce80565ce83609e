/** Takes a session up again: after a pause, a halt or its end, or with a new job. */

import { UserError } from '@aiq/core/errors';
import type { Session, Settings } from '@aiq/core/session/state';
import { clip } from '@aiq/core/text';
import type { Env } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import { deeper, portableEnv } from '@aiq/runner/environment';
import { addEntry, forgetUserMessages } from '@aiq/store/history';
import type { SessionSpec } from '@aiq/store/sessions';
import { relistSession, replaceSpec } from '@aiq/store/sessions';
import { occupantOf } from '@aiq/workspace/occupancy';
import type { DaemonEvents } from '../runtime/events.ts';
import { type Live, sessionEnvFile } from './live.ts';
import type { Supervisor } from './supervisor.ts';
import { ensureWorktree } from './worktree.ts';

export interface Parts {
  pool: Pool;
  events: DaemonEvents;
  sessions: Supervisor;
}

export interface Resumption {
  changes: Partial<Settings>;
  account: string | null;
  /** The options are of the kind that a CLI takes only at its start. */
  relaunch?: boolean;
  /** Replace those of the session's spec, by provider. */
  args?: SessionSpec['args'];
  /** The caller's. Null stands for the daemon's. */
  env: Env | null;
}

/** Of a task, as the history shows it. */
const SHOWN_CHARACTERS = 20_000;

export function recordTask({ db }: Pool, { id, spec: { task } }: Live): void {
  const entry = task !== null && { type: 'task', text: clip(task, SHOWN_CHARACTERS) };
  if (entry) addEntry(db, id, Date.now(), entry);
}

export function requireFree({ pool, sessions }: Parts, workspace: string, asking: string | null = null): void {
  const lock = occupantOf(pool.db, workspace, asking);
  if (!lock) return;
  const { owner } = lock;
  const where =
    lock.workspace === workspace ? workspace : `${lock.workspace}, which shares its files with ${workspace}`;
  throw new UserError(
    sessions.get(owner)
      ? `Session ${owner} is working in ${where}. \`aiq long stop ${owner}\` frees it.`
      : `Task ${owner} of the queue is working in ${where}. \`aiq queue pause ${owner}\` frees it.`,
  );
}

export const isUnfinished = ({ job, verdict, paused }: Session): boolean =>
  (job !== null || paused) && verdict.halt?.kind !== 'done';

export async function resumeSession(
  parts: Parts,
  live: Live,
  { changes, account, relaunch, args, env }: Resumption,
): Promise<void> {
  const { pool, sessions } = parts;
  const { id, workspace, endedAt, outcome, verdict } = live.state;
  if (verdict.halt?.kind === 'done') throw new UserError(`Session ${id} is done. A new --task gives it more to do.`);
  if (outcome && endedAt === null)
    throw new UserError(`Session ${id} is still ending. \`aiq long stop ${id}\` ends it now.`);
  if (endedAt !== null) {
    await sessions.paneSettled(live);
    await ensureWorktree(pool, live);
    const other = sessions.inWorkspace(workspace);
    if (other?.id === id) return;
    if (other) throw new UserError(`Session ${other.id} has taken over ${workspace}.`);
    requireFree(parts, workspace);
    live.env = env ? deeper(portableEnv(env), pool.config.selection.max_depth) : live.env;
    sessionEnvFile(pool.paths, id).write(live.env);
  }
  live.spec = { ...live.spec, args: { ...live.spec.args, ...args } };
  sessions.engine.dispatch(live, { type: 'resume', changes, account, relaunch }, () => {
    relistSession(pool.db, id);
    if (args) replaceSpec(pool.db, id, live.spec);
  });
  sessions.adopt(live);
}

/** Gives a session that is done the job of `draft`, in place of all that it had. */
export function assignJob({ pool, sessions }: Parts, live: Live, draft: Live): void {
  sessionEnvFile(pool.paths, live.id).write(draft.env);
  Object.assign(live, { spec: { ...draft.spec, worktree: live.spec.worktree }, env: draft.env });
  sessions.scout.takeOver(live, draft);
  sessions.engine.dispatch(live, { type: 'assign', start: draft.state }, () => {
    replaceSpec(pool.db, live.id, live.spec);
    forgetUserMessages(pool.db, live.id);
    recordTask(pool, live);
  });
}
