/** The worktrees that aiq makes, for a session or for a slot of a batch. */

import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { isPlaceholder } from '../placeholders.ts';
import { fieldsOf, inputOf, namesInShort, pathOf, readable, statsOf } from './names.ts';
import type { Repository } from './repository.ts';
import { headOf, IDENTITY, openRepository } from './repository.ts';
import { withOwnObjects } from './scratch.ts';
import { snapshot } from './snapshot.ts';

/** Lists, as .gitignore does, the ignored files that a new worktree gets a copy of. */
const INCLUDE_FILE = '.worktreeinclude';

async function statusIn(
  repository: Repository,
  untracked: 'normal' | 'all',
): Promise<Record<'work' | 'placeholders', string[]>> {
  const status = ['status', '--porcelain', '-z', `-u${untracked}`, '--no-renames', '--ignore-submodules=dirty'];
  const names = fieldsOf(await repository.git(status)).flatMap((entry) =>
    entry.startsWith('?? .aiq/') ? [] : entry.slice(3),
  );
  const stats = await statsOf(repository, names);
  const placeholders = names.filter((name, index) => isPlaceholder(name, stats[index]));
  return { work: names.filter((name) => !placeholders.includes(name)), placeholders };
}

/** The uncommitted files, apart from the placeholders of a sandbox, which must not be committed with them. */
export async function uncommittedIn(repository: Repository): Promise<Record<'work' | 'placeholders', string[]>> {
  const { work, placeholders } = await statusIn(repository, 'all');
  return { work, placeholders: placeholders.map(readable) };
}

/** Makes a branch at the checkout's commit. Gives that commit, and the work that it does not include. */
export async function branchOff(
  checkout: string,
  branch: string,
  env: Env,
): Promise<{ base: string; uncommitted: string[] }> {
  const repository = await openRepository(checkout, env);
  const base = repository && (await headOf(repository));
  if (!repository || !base)
    throw new UserError(`${checkout} needs a git repository with a commit, for a worktree to start from.`);
  await repository.git(['update-ref', `refs/heads/${branch}`, base, ''], { env: IDENTITY });
  return { base, uncommitted: namesInShort((await statusIn(repository, 'normal')).work) };
}

export async function requireRepository(folder: string, env: Env): Promise<Repository> {
  const repository = await openRepository(folder, env);
  if (!repository) throw new UserError(`${folder} is gone, or is no longer a git checkout.`);
  return repository;
}

async function includedIn(repository: Repository): Promise<string[]> {
  if (!existsSync(join(repository.root, INCLUDE_FILE))) return [];
  const listed = fieldsOf(
    await repository.git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]),
  );
  // git fails where none of them is ignored.
  const ignored = await repository
    .git(['check-ignore', '-z', '--stdin'], { input: inputOf(listed) })
    .catch(() => Buffer.alloc(0));
  return fieldsOf(ignored).map(readable);
}

/** Makes a worktree on a branch, or one at a commit whose files are yet to be checked out. Whatever lies at `path` is replaced. */
export async function addWorktree(
  repository: Repository,
  path: string,
  at: { branch: string } | { commit: string },
): Promise<void> {
  await removeWorktree(repository, path);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const where = 'branch' in at ? [path, at.branch] : ['--detach', '--no-checkout', path, at.commit];
  await repository.git(['worktree', 'add', '--quiet', ...where], { env: IDENTITY });
  for (const name of await includedIn(repository))
    await cp(join(repository.root, name), join(path, name), { recursive: true, verbatimSymlinks: true });
}

/** Removes a worktree with all that is in it, also one that a crash has left half made. */
export async function removeWorktree(repository: Repository, path: string): Promise<void> {
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
  // With its folder gone this only drops git's record of it, and fails where there is none.
  await repository.git(['worktree', 'remove', '--force', '--force', path]).catch(() => {});
}

/** Ignored folders that a command makes again. */
const CACHE = /(^|\/)(\.aiq|\.cc-writes|node_modules|\.venv|__pycache__|\.\w+_cache)\/$/;

async function isCopyOf(checkout: Repository, worktree: Repository, name: string): Promise<boolean> {
  const [theirs, ours] = await Promise.all(
    [checkout, worktree].map((tree) => readFile(pathOf(tree, name)).catch(() => null)),
  );
  return Boolean(theirs && ours?.equals(theirs));
}

/** Whether a worktree holds anything that no branch does, apart from caches and copies of the checkout's files. */
export async function holdsLooseWork(worktree: Repository, checkout: Repository): Promise<boolean> {
  const { files } = await withOwnObjects(worktree, (scratch) => snapshot(scratch));
  const [committed, onNoBranch] = await Promise.all([
    worktree.text(['rev-parse', 'HEAD^{tree}']),
    worktree.text(['rev-list', '--max-count=1', 'HEAD', '--not', '--branches', '--tags', '--remotes', '--']),
  ]);
  // The commits of its submodules are stored with the worktree, and would go with it.
  const hasModules = existsSync(join(dirname(worktree.indexFile), 'modules'));
  const unheld = files.skipped.length + files.nested.length + files.exact.length;
  if (
    files.tree !== committed ||
    onNoBranch ||
    hasModules ||
    unheld > 0 ||
    (await uncommittedIn(worktree)).work.length > 0
  )
    return true;
  for (const name of files.ignored) if (!CACHE.test(name) && !(await isCopyOf(checkout, worktree, name))) return true;
  return false;
}
