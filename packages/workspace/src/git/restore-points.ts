import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isLinkedWorktree } from '@aiq/os/checkout';
import type { Env } from '@aiq/os/env';
import pLimit from 'p-limit';
import { UNDO_BUDGET } from './budget.ts';
import { exclude } from './exclude.ts';
import { saveIndex } from './index-state.ts';
import { namesInShort, readable } from './names.ts';
import type { Point } from './point.ts';
import { branchesAt, readPoint, secretsAt, writePoint } from './point.ts';
import type { Repository } from './repository.ts';
import { branchOf, commitOf, gitPath, headOf, openInner, openRepository } from './repository.ts';
import { snapshot } from './snapshot.ts';

export interface Saving {
  workspace: string;
  ref: string;
  message: string;
  env: Env;
  /** The ref of the point before. What that left out as ignored stays out. */
  previous?: string | undefined;
  /** The ref of the point that an undo is about to return to. */
  returnsTo?: string | undefined;
}

export interface SavedPoint extends Pick<Point, 'head' | 'branch'> {
  commit: string;
  /** For people: what it does not hold, apart from ignored files. */
  skipped: string[];
  /** For people: what git ignored earlier and no longer does. */
  exposed: string[];
}

const NAMESPACE = 'refs/aiq/';
const NESTED_AT_ONCE = 4;

/** The repository in a folder of another. A linked worktree is left out, since it shares its refs with others. */
export async function openNested({ root }: Repository, name: string, env: Env): Promise<Repository | null> {
  const folder = join(root, readable(name).slice(0, -1));
  return isLinkedWorktree(folder) ? null : openInner(folder, env);
}

async function pointOf(repository: Repository, { previous, returnsTo }: Saving): Promise<Point> {
  const read = (ref: string | undefined) => (ref ? readPoint(repository, ref) : null);
  const [before, target] = await Promise.all([read(previous), read(returnsTo)]);
  const undoing = target && { replacedBy: target.tree, skip: target.skipped, budget: UNDO_BUDGET };
  const [{ files, entries, marks }, head, branch, mergeFile] = await Promise.all([
    snapshot(repository, { ignoredEarlier: secretsAt(before, target), ...undoing }),
    headOf(repository),
    branchOf(repository),
    gitPath(repository, 'MERGE_HEAD'),
  ]);
  const others = (target ? branchesAt(target) : []).filter(([name]) => name !== branch);
  const tipOf = async ([name]: Point['branches'][0]): Promise<Point['branches'][0]> => [
    name,
    await commitOf(repository, `refs/heads/${name}`),
  ];
  const [index, merging, branches] = await Promise.all([
    saveIndex(repository, entries, marks),
    readFile(mergeFile, 'utf8').catch(() => ''),
    Promise.all(others.map(tipOf)),
  ]);
  return { ...files, head, branch, index, merging: merging.match(/\w+/g) ?? [], branches };
}

async function save(repository: Repository, saving: Saving): Promise<SavedPoint> {
  const point = await pointOf(repository, saving);
  const inTurn = pLimit(NESTED_AT_ONCE);
  const saveNested = async (name: string): Promise<string[]> => {
    const nested = await openNested(repository, name, saving.env);
    const saved = nested && (await save(nested, saving).catch(() => null));
    return (saved?.skipped ?? ['']).map((inner) => readable(name) + inner);
  };
  const [commit, ...inner] = await Promise.all([
    writePoint(repository, saving.ref, saving.message, point),
    ...point.nested.map((name) => inTurn(saveNested, name)),
  ]);
  return {
    commit,
    head: point.head,
    branch: point.branch,
    skipped: [...namesInShort(point.skipped), ...inner.flat()],
    exposed: namesInShort(point.withheld),
  };
}

/**
 * Saves the files, the index and the branch under `ref`, anew if repeated. Each submodule and nested repository gets a
 * point of its own, under the same name. Null outside git.
 */
export async function saveRestorePoint(saving: Saving): Promise<SavedPoint | null> {
  if (!saving.ref.startsWith(NAMESPACE))
    throw new Error(`cannot save a restore point outside ${NAMESPACE}: ${saving.ref}`);
  const repository = await openRepository(saving.workspace, saving.env);
  if (!repository) return null;
  // A repository that cannot be written to fails in the next step, with git's own words.
  await exclude(repository, '/.aiq/').catch(() => {});
  return save(repository, saving);
}

async function expire(repository: Repository, env: Env, before: number): Promise<void> {
  const refs = await repository.text([
    'for-each-ref',
    '--format=%(committerdate:unix) %(refname) %(objectname)',
    NAMESPACE,
  ]);
  const old = [...refs.matchAll(/^(\d+) (\S+) (\w+)$/gm)].filter(([, seconds]) => Number(seconds) * 1000 < before);
  const folders = new Set<string>();
  for (const [, , , commit = ''] of old)
    for (const name of (await readPoint(repository, commit))?.nested ?? []) folders.add(name);
  for (const name of folders) {
    const nested = await openNested(repository, name, env);
    if (nested) await expire(nested, env, before);
  }
  const input = old.map(([, , ref, commit]) => `delete ${ref} ${commit}\n`).join('');
  if (input) await repository.git(['update-ref', '--no-deref', '--stdin'], { input });
}

/** Deletes the restore points saved before a time. git's own housekeeping then frees their space. */
export async function expireRestorePoints(workspace: string, env: Env, before: number): Promise<void> {
  const repository = await openRepository(workspace, env);
  if (repository) await expire(repository, env, before);
}
