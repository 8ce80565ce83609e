/** One agent works in a tree at a time, whatever the tree is called and whichever part of it the agent starts in. */

import { dirname } from 'node:path';
import { isLinkedWorktree } from '@aiq/os/checkout';
import { statOf } from '@aiq/os/files';
import type { Db } from '@aiq/store/database';
import type { WorkspaceLock } from '@aiq/store/leases';
import { lockWorkspace, workspaceLocks } from '@aiq/store/leases';

function identityOf(folder: string): string | null {
  const stats = statOf(folder);
  return stats ? `${stats.dev} ${stats.ino} ${stats.birthtimeMs}` : null;
}

/** The folder, and those around it whose files include its own. A linked worktree is a tree of its own, wherever it lies. */
const treesAround = (folder: string): string[] =>
  folder === dirname(folder) || isLinkedWorktree(folder) ? [folder] : [folder, ...treesAround(dirname(folder))];

/** The other session or task that has this workspace, one around it or one inside it. */
export function occupantOf(db: Db, workspace: string, asking: string | null = null): WorkspaceLock | undefined {
  const locks = workspaceLocks(db);
  if (locks.length === 0 || locks.some(({ owner }) => owner === asking)) return undefined;
  const around = treesAround(workspace);
  const identities = around.map(identityOf);
  return locks.find(
    (lock) =>
      around.includes(lock.workspace) ||
      (lock.identity !== null && identities.includes(lock.identity)) ||
      (lock.workspace.startsWith(`${workspace}/`) && treesAround(lock.workspace).includes(workspace)),
  );
}

export function occupy(db: Db, workspace: string, owner: string): void {
  lockWorkspace(db, { workspace, owner, identity: identityOf(workspace) });
}
