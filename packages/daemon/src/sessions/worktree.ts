/** The worktree of a session that was started with `--worktree`. */

import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isUserError, messageOf, UserError } from '@aiq/core/errors';
import type { Pool } from '@aiq/pool/pool';
import { makePrivateDir } from '@aiq/store/paths';
import { openRepository } from '@aiq/workspace/git/repository';
import { addWorktree, branchOff, looseWorkIn, removeWorktree, requireRepository } from '@aiq/workspace/git/worktrees';
import type { Services } from '../runtime/services.ts';
import type { Live } from './live.ts';

/** Makes the session's worktree, unless it is there or the session has none. */
export async function ensureWorktree({ state: { workspace }, spec: { worktree, cwd }, env }: Live): Promise<void> {
  if (!worktree || existsSync(workspace)) return;
  try {
    await addWorktree(await requireRepository(worktree.checkout, env), workspace, { branch: worktree.branch });
    mkdirSync(cwd, { recursive: true });
  } catch (error) {
    throw isUserError(error)
      ? error
      : new UserError(`Cannot make a worktree on ${worktree.branch}: ${messageOf(error)}`);
  }
}

/** Moves a session that has yet to start into a new worktree. Gives the uncommitted work that stays behind. */
export async function moveToWorktree({ paths }: Pool, draft: Live): Promise<string[]> {
  const { id, state, spec, env } = draft;
  const worktree = { checkout: state.workspace, branch: `aiq/${id}` };
  const { uncommitted } = await branchOff(worktree.checkout, worktree.branch, env);
  const workspace = join(realpathSync(makePrivateDir(paths.worktrees)), id);
  draft.state = { ...state, workspace };
  draft.spec = { ...spec, worktree, cwd: join(workspace, relative(worktree.checkout, realpathSync(spec.cwd))) };
  await ensureWorktree(draft);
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
    if (own?.root !== workspace || !repository || commandsLeft || (await looseWorkIn(own))) return;
    await removeWorktree(repository, workspace);
  });
}
