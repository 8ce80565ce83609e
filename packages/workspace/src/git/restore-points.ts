import type { Env } from '@aiq/os/env';
import { headOf, openRepository } from './repository.ts';
import { type Snapshot, snapshot } from './snapshot.ts';

export type RestorePoint = Snapshot & { commit: string; head: string | null };

const NAMESPACE = 'refs/aiq/';
const IDENTITY = {
  GIT_AUTHOR_NAME: 'aiq',
  GIT_AUTHOR_EMAIL: 'aiq@localhost',
  GIT_COMMITTER_NAME: 'aiq',
  GIT_COMMITTER_EMAIL: 'aiq@localhost',
};

/** Saves the working tree as a commit on top of HEAD and points `ref` at it, anew if repeated. Null outside git. */
export async function saveRestorePoint(o: {
  workspace: string;
  ref: string;
  message: string;
  env: Env;
}): Promise<RestorePoint | null> {
  if (!o.ref.startsWith(NAMESPACE)) throw new Error(`cannot save a restore point outside ${NAMESPACE}: ${o.ref}`);
  const repository = await openRepository(o.workspace, o.env);
  if (!repository) return null;
  const [head, { tree, skipped }] = await Promise.all([headOf(repository), snapshot(repository)]);
  const commit = await repository.text(['commit-tree', '--no-gpg-sign', ...(head ? ['-p', head] : []), tree], {
    input: `${o.message}\n`,
    env: IDENTITY,
  });
  await repository.git(['update-ref', '--no-deref', o.ref, commit], { env: IDENTITY });
  return { commit, tree, head, skipped };
}

/** Deletes the restore points saved before a time. git's own housekeeping then frees their space. */
export async function expireRestorePoints(workspace: string, env: Env, before: number): Promise<void> {
  const repository = await openRepository(workspace, env);
  if (!repository) return;
  const refs = await repository.text([
    'for-each-ref',
    '--format=%(committerdate:unix) %(refname) %(objectname)',
    NAMESPACE,
  ]);
  const input = [...refs.matchAll(/^(\d+) (.+)$/gm)]
    .filter(([, seconds]) => Number(seconds) * 1000 < before)
    .map(([, , refAndValue]) => `delete ${refAndValue}\n`)
    .join('');
  if (input) await repository.git(['update-ref', '--no-deref', '--stdin'], { input });
}
