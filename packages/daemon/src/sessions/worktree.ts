/** The worktree of a session that was started with `--worktree`. */

import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isUserError, messageOf, UserError } from '@aiq/core/errors';
import type { Pool } from '@aiq/pool/pool';
import { restorePointsOf } from '@aiq/store/history';
import { makePrivateDir } from '@aiq/store/paths';
import { openRepository } from '@aiq/workspace/git/repository';
import {
  addWorktree,
  branchOff,
  holdsLooseWork,
  removeWorktree,
  requireRepository,
} from '@aiq/workspace/git/worktrees';
import type { Services } from '../runtime/services.ts';
import type { Live } from './live.ts';

/** Makes the session's worktree, unless it is there or the session has none. */
export async function ensureWorktree(
  { db }: Pool,
  { id, state: { workspace }, spec: { worktree, cwd }, env }: Live,
): Promise<void> {
  if (!worktree || existsSync(workspace)) return;
  // The agent may have gone on to a branch of its own.
  const branch = restorePointsOf(db, id).at(-1)?.branch ?? worktree.branch;
  try {
    await addWorktree(await requireRepository(worktree.checkout, env), workspace, { branch });
    mkdirSync(cwd, { recursive: true });
  } catch (error) {
    throw isUserError(error) ? error : new UserError(`Cannot make a worktree on ${branch}: ${messageOf(error)}`);
  }
}

/** Moves a session that has yet to start into a new worktree. Gives the uncommitted work that stays behind. */
export async function moveToWorktree(pool: Pool, draft: Live): Promise<string[]> {
  const { id, state, spec, env } = draft;
  const worktree = { checkout: state.workspace, branch: `aiq/${id}` };
  const { uncommitted } = await branchOff(worktree.checkout, worktree.branch, env);
  const workspace = join(realpathSync(makePrivateDir(pool.paths.worktrees)), id);
  draft.state = { ...state, workspace };
  draft.spec = { ...spec, worktree, cwd: join(workspace, relative(worktree.checkout, realpathSync(spec.cwd))) };
  await ensureWorktree(pool, draft);
  return uncommitted;
}

/** Removes the worktree of a session that has ended, if all its work is on a branch. */
export async function clearAwayWorktree({ restorePoints }: Services, live: Live): Promise<void> {
  const { workspace } = live.state;
  const checkout = live.spec.worktree?.checkout;
  if (!checkout || live.state.outcome === 'stop-time') return;
  await restorePoints.after(workspace, async () => {
    const [own, repository] = await Promise.all([
      openRepository(workspace, live.env),
      openRepository(checkout, live.env),
    ]);
    const commandsLeft = live.state.continuity.leftovers.left.length > 0;
    if (own?.root !== workspace || !repository || commandsLeft || (await holdsLooseWork(own, repository))) return;
    await removeWorktree(repository, workspace);
  });
}
