/** What git does in the worktree of a batch's slot: it is put at a commit, and the work in it becomes one commit. */

import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { fieldsOf, inputOf, readable } from './names.ts';
import type { Repository } from './repository.ts';
import { commitOf, IDENTITY } from './repository.ts';

/** Lists what the setup has left in a worktree. Once it exists, the worktree is ready. */
const setupRecord = ({ indexFile }: Repository): string => join(dirname(indexFile), 'aiq-setup');

/** The files and folders that the setup made and git does not ignore. Null if the setup has not finished. */
export const setupOutput = (worktree: Repository): Promise<string[] | null> =>
  readFile(setupRecord(worktree)).then(fieldsOf, () => null);

export async function recordSetup(worktree: Repository): Promise<void> {
  await writeFile(
    setupRecord(worktree),
    await worktree.git(['ls-files', '-z', '--others', '--exclude-standard', '--directory']),
  );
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
  const conflicts = fieldsOf(await worktree.git(['diff', '--name-only', '-z', '--diff-filter=U']));
  if (conflicts.length === 0) throw failure;
  return conflicts.map(readable);
}

/** Lays the work under `ref`, if there is any, over the tree as uncommitted changes. Gives the files in conflict. */
export async function layOver(worktree: Repository, ref: string): Promise<string[]> {
  const commit = await commitOf(worktree, ref);
  if (!commit) return [];
  const conflicts = await applyChange(worktree, commit);
  await worktree.git(['reset', '--quiet']);
  return conflicts;
}

/** Makes one commit on `base` of all that differs from it, whether the agent committed or not. Null if nothing does. */
export async function commitWork(
  worktree: Repository,
  base: string,
  ref: string,
  message: string,
): Promise<string | null> {
  const left = ((await setupOutput(worktree)) ?? []).map((name) => `:(exclude,literal)${name}`);
  await worktree.git(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: inputOf(['.', ...left]),
  });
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
