/** The worktrees of batches: one for each slot, and one in which items land. */

import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Batch } from '@aiq/core/batch/state';
import { batchRef } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import { checkWords } from '@aiq/core/job/check';
import type { Env } from '@aiq/os/env';
import type { Paths } from '@aiq/store/paths';
import { makePrivateDir } from '@aiq/store/paths';
import { identityIn, recordSetup, resetTo, setupOutput } from '@aiq/workspace/git/item-work';
import type { Repository } from '@aiq/workspace/git/repository';
import { gitPath, openRepository, withOptions } from '@aiq/workspace/git/repository';
import { addWorktree, removeWorktree, requireRepository } from '@aiq/workspace/git/worktrees';
import { runJobCommand } from '../../runtime/job-command.ts';
import { createLanes } from '../../runtime/lanes.ts';
import type { Services } from '../../runtime/services.ts';
import { taskEnv } from '../environment.ts';

export type TreeName = number | 'landing';

export const treePath = (paths: Paths, id: string, name: TreeName): string =>
  join(realpathSync(makePrivateDir(paths.worktrees)), `${id}-${name === 'landing' ? name : name + 1}`);

/** What the database says has landed must outlast a power cut, and by default git does not sync new objects. */
const DURABLE = { GIT_CONFIG_PARAMETERS: "'core.fsync=objects,reference' 'core.fsyncMethod=batch'" };

function removeLocksIn(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.endsWith('.lock')) rmSync(join(folder, name), { force: true });
}

export type Trees = ReturnType<typeof createTrees>;

/** The trees of one batch. They are opened once, since that takes several commands. */
export function createTrees(services: Services, { id, workspace }: Batch, current: () => Batch) {
  const { pool } = services;
  const opened = new Map<TreeName, Repository>();
  // git fails if it reads the record of a worktree that is half made.
  const { inTurn } = createLanes();
  let main: { repository: Repository; env: Env } | undefined;

  async function openMain() {
    const env = taskEnv(services, id);
    const repository = await requireRepository(workspace, env);
    return { repository, env: { ...DURABLE, ...(await identityIn(repository, env)) } };
  }

  async function checkout(): Promise<Repository> {
    main ??= await openMain();
    return withOptions(main.repository, { env: main.env, urgent: true });
  }

  /** Null unless the worktree is there and set up. */
  async function find(name: TreeName): Promise<Repository | null> {
    const path = treePath(pool.paths, id, name);
    if (opened.has(name)) return opened.get(name) ?? null;
    const found = await openRepository(path, taskEnv(services, id)).catch(() => null);
    if (found?.root !== path || (await setupOutput(found)) === null) return null;
    main ??= await openMain();
    // Only a command that was killed can have left one.
    removeLocksIn(dirname(found.indexFile));
    return opened.set(name, withOptions(found, { env: main.env, urgent: true })).get(name) ?? null;
  }

  async function make(name: TreeName, commit: string, signal: AbortSignal): Promise<void> {
    const { setup, task } = current();
    const [path, env, repository] = [treePath(pool.paths, id, name), taskEnv(services, id), await checkout()];
    await inTurn(id, () => addWorktree(repository, path, { commit }));
    const tree = await requireRepository(path, env);
    await resetTo(tree, commit);
    const result =
      setup === null ? null : await runJobCommand(pool, { workspace: path, env, intent: task.intent }, setup, signal);
    // Once it has worked, a failure may be the network's, and is tried again.
    if (result && !result.ok)
      throw new (current().started ? Error : UserError)(`--setup ${checkWords(result)}:\n${result.output}`.trimEnd());
    await recordSetup(tree);
  }

  return {
    checkout,
    find,

    /** The worktree with nothing in it but `commit`, its ignored files and what the setup made. */
    async at(name: TreeName, commit: string, signal: AbortSignal): Promise<Repository> {
      if (!(await find(name))) await make(name, commit, signal);
      const tree = await find(name);
      if (!tree) throw new Error(`the worktree ${treePath(pool.paths, id, name)} cannot be opened`);
      await resetTo(tree, commit);
      return tree;
    },

    /** Takes a worktree out of use, with all that is in it, and gives its new place. */
    async setAside(slot: number, n: number): Promise<string> {
      const path = treePath(pool.paths, id, slot);
      const kept = `${path}-item-${n}-${Date.now()}`;
      opened.delete(slot);
      await (await checkout()).git(['worktree', 'move', path, kept]);
      return kept;
    },

    /** After a failure or a crash: the worktree is looked at anew. */
    distrust(name: TreeName): void {
      opened.delete(name);
    },

    /** Removes the locks that a killed command has left on the batch's refs. None may be in use. */
    async unlockRefs(names: (number | 'tip')[]): Promise<void> {
      const refs = [
        ...names.map((name) => batchRef(id, name)),
        ...(names.includes('tip') ? [`refs/heads/${current().branch}`] : []),
      ];
      for (const ref of refs) rmSync(`${await gitPath(await checkout(), ref)}.lock`, { force: true });
    },

    async removeAll(): Promise<void> {
      const repository = await checkout();
      opened.clear();
      for (const name of ['landing' as const, ...current().slots.keys()])
        await removeWorktree(repository, treePath(pool.paths, id, name));
    },
  };
}
