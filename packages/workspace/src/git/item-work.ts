/** What git does in the worktree of a batch's slot: it is put at a commit, and the work in it becomes one commit. */

import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { updateIndex } from './index-state.ts';
import { coverage, fieldsOf, readable } from './names.ts';
import type { Repository } from './repository.ts';
import { branchOf, commitOf, IDENTITY } from './repository.ts';

/**
 * Lists what the setup has left in a worktree and git does not ignore: each file, and the same in short, by folder.
 * Once the second exists, the worktree is ready.
 */
const setupRecord = ({ indexFile }: Repository, form: 'files' | 'folders'): string =>
  join(dirname(indexFile), `aiq-setup-${form}`);

/** Null if the setup has not finished. */
export const setupOutput = (worktree: Repository, form: 'files' | 'folders' = 'folders'): Promise<string[] | null> =>
  readFile(setupRecord(worktree, form)).then(fieldsOf, () => null);

export async function recordSetup(worktree: Repository): Promise<void> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  await writeFile(setupRecord(worktree, 'files'), await worktree.git(others));
  await writeFile(setupRecord(worktree, 'folders'), await worktree.git([...others, '--directory']));
}

/** The user's name for commits, or aiq's where they have none. `env` has what git takes from the environment. */
export async function identityIn(repository: Repository, env: Env): Promise<Env> {
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => name in IDENTITY));
  const known = ['AUTHOR', 'COMMITTER'].map((role) => repository.text(['var', `GIT_${role}_IDENT`], { env: own }));
  return Promise.all(known).then(
    () => own,
    () => IDENTITY,
  );
}

/** Leaves nothing of the last item but ignored files, and what the setup made. */
export async function resetTo(worktree: Repository, commit: string): Promise<void> {
  const kept = ((await setupOutput(worktree)) ?? []).map(
    (name) => `--exclude=/${readable(name).replace(/[\\*?[ ]/g, '\\$&')}`,
  );
  await worktree.git(['checkout', '--quiet', '--force', '--detach', commit]);
  await worktree.git(['clean', '-ffdq', ...kept]);
}

/** Lays the commit's change over the tree and the index. Gives the files in conflict, which hold markers. */
export async function applyChange(worktree: Repository, commit: string): Promise<string[]> {
  // The user's recorded resolutions were not made for this.
  const failure = await worktree.git(['-c', 'rerere.enabled=false', 'cherry-pick', '--no-commit', commit]).then(
    () => null,
    (error: Error) => error,
  );
  if (!failure) return [];
  const conflicts = fieldsOf(
    await worktree.git(['diff', '--name-only', '--ignore-submodules=dirty', '-z', '--diff-filter=U']),
  );
  if (conflicts.length === 0) throw failure;
  return conflicts;
}

/** Lays the work under `ref`, if there is any, over the tree as uncommitted changes. Gives the files in conflict. */
export async function layOver(worktree: Repository, ref: string): Promise<string[]> {
  const commit = await commitOf(worktree, ref);
  if (!commit) return [];
  const conflicts = await applyChange(worktree, commit);
  // The change stays staged, so that a file which git would ignore stays part of it.
  await updateIndex(worktree, ['--add', '--remove'], conflicts);
  return conflicts.map(readable);
}

/** Makes one commit on `base` of all that differs from it, whether the agent committed or not. Null if nothing does. */
export async function commitWork(
  worktree: Repository,
  base: string,
  ref: string,
  message: string,
): Promise<string | null> {
  const isFromSetup = coverage((await setupOutput(worktree, 'files')) ?? []);
  // `git add` would run git in each nested repository, with that one's config.
  const status = await worktree.git([
    'status',
    '--porcelain',
    '-z',
    '-uall',
    '--no-renames',
    '--ignore-submodules=dirty',
  ]);
  const changed = fieldsOf(status).filter(
    (entry) => entry[1] !== ' ' && !(entry[0] === '?' && isFromSetup(entry.slice(3))),
  );
  const nested = changed.find((entry) => entry.endsWith('/'));
  if (nested) throw new UserError(`${readable(nested.slice(3))} is a repository of its own, which no commit can hold`);
  const names = (entries: string[]) => entries.map((entry) => entry.slice(3));
  const isDeleted = (entry: string) => entry[1] === 'D' && !/^[UD]/.test(entry);
  await updateIndex(worktree, ['--force-remove'], names(changed.filter(isDeleted)));
  await updateIndex(worktree, ['--add', '--remove', '--replace'], names(changed.filter((entry) => !isDeleted(entry))));
  const [tree, before] = await Promise.all([
    worktree.text(['write-tree']),
    worktree.text(['rev-parse', `${base}^{tree}`]),
  ]);
  const commit =
    tree === before
      ? null
      : await worktree.text(['commit-tree', '--no-gpg-sign', '-p', base, tree], { input: message });
  await worktree.git(['update-ref', '--no-deref', ...(commit ? [ref, commit] : ['-d', ref])]);
  return commit;
}

export async function addsMarkers(worktree: Repository, base: string, commit: string): Promise<boolean> {
  return /^\+(<{7}|>{7}) /m.test(
    await worktree.text(['diff-tree', '-r', '--patch', '--unified=0', '-G^(<{7}|>{7}) ', base, commit]),
  );
}

/**
 * Where the agent has gone, if its tree may hold work that is not the item's: to a branch of the user's, or to other
 * commits than the batch's. `since` is when the batch began.
 */
export async function strayedTo(
  worktree: Repository,
  { base, tip, since }: { base: string; tip: string; since: number },
): Promise<string | null> {
  if ((await readFile(join(dirname(worktree.indexFile), 'HEAD'), 'utf8')).trim() === base) return null;
  const before = `--until=@${Math.floor(since / 1000)}`;
  const branch = await branchOf(worktree);
  const found = await Promise.all([
    worktree.text(['rev-list', '--max-count=1', base, '^HEAD', '--']),
    worktree.text(['rev-list', '--max-count=1', before, 'HEAD', `^${tip}`, '--']),
    branch && worktree.text(['rev-list', '--max-count=1', '--walk-reflogs', before, `refs/heads/${branch}`, '--']),
  ]);
  return found.some(Boolean) ? (branch ? `the branch ${branch}` : 'another commit') : null;
}

/** Takes the worktree off the batch's own branch, if the agent has checked that out, and puts the branch back at `commit`. */
export async function leaveBranch(worktree: Repository, branch: string, commit: string): Promise<void> {
  if ((await readFile(join(dirname(worktree.indexFile), 'HEAD'), 'utf8')).trim() !== `ref: refs/heads/${branch}`)
    return;
  await worktree.git(['update-ref', '--no-deref', 'HEAD', 'HEAD']);
  await worktree.git(['update-ref', `refs/heads/${branch}`, commit]);
}
