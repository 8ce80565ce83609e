/** Returns a workspace to a restore point. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { restoreIndex } from './index-state.ts';
import { namesInShort, readable } from './names.ts';
import { readPoint } from './point.ts';
import type { Repository } from './repository.ts';
import { commitOf, openRepository } from './repository.ts';
import { restoreBranches } from './restore-branches.ts';
import { restoreFiles } from './restore-files.ts';
import { openNested } from './restore-points.ts';

export interface Remainder {
  /** Files that may still differ from the point, since one of the two points does not hold them. */
  leftAlone: string[];
  /** Files that the point knew of and did not hold, such as ignored ones, and that are no longer there. */
  gone: string[];
  /** Sentences about branches. */
  notes: string[];
}

/** The files by which git keeps the state of a command that has more steps to take. */
const UNDER_WAY = {
  'rebase-merge': 'A rebase is under way. `git rebase --abort` ends it',
  'rebase-apply': 'A rebase or `git am` is under way. Its `--abort` ends it',
  CHERRY_PICK_HEAD: 'A cherry-pick is under way. `git cherry-pick --abort` ends it',
  REVERT_HEAD: 'A revert is under way. `git revert --abort` ends it',
  'index.lock': 'Another git command is at work. If none is, remove index.lock from the .git folder',
};

const obstacleIn = ({ indexFile }: Repository): string | undefined =>
  Object.entries(UNDER_WAY).find(([name]) => existsSync(join(dirname(indexFile), name)))?.[1];

/** Throws a `UserError` where no undo to `target` can begin. */
export async function openForUndo(workspace: string, env: Env, target: string): Promise<Repository> {
  const repository = await openRepository(workspace, env);
  if (!repository || !(await commitOf(repository, target)))
    throw new UserError(`${workspace} no longer has the restore point ${target}.`);
  const obstacle = obstacleIn(repository);
  if (obstacle) throw new UserError(`Nothing was undone. ${obstacle}.`);
  return repository;
}

/** Both are refs. `present` must have been saved just now, with `returnsTo`. Null if the repository lacks one of them. */
export async function returnTo(
  repository: Repository,
  refs: { present: string; target: string },
  env: Env,
): Promise<Remainder | null> {
  const [present, target] = await Promise.all([
    readPoint(repository, refs.present),
    readPoint(repository, refs.target),
  ]);
  if (!present || !target || obstacleIn(repository)) return null;
  const files = await restoreFiles(repository, present, target);
  const [leftAlone, gone] = [namesInShort(files.left), namesInShort(files.gone)];
  await restoreIndex(repository, target.index, present.index.marks);
  const notes = await restoreBranches(repository, present, target);
  for (const name of new Set([...present.nested, ...target.nested])) {
    if (files.gone.includes(name)) continue;
    const nested = await openNested(repository, name, env);
    const inner = nested && (await returnTo(nested, refs, env));
    leftAlone.push(...(inner?.leftAlone ?? ['']).map((path) => readable(name) + path));
    gone.push(...(inner?.gone ?? []).map((path) => readable(name) + path));
    notes.push(...(inner?.notes ?? []).map((note) => `In ${readable(name)}: ${note}`));
  }
  return { leftAlone, gone, notes };
}
