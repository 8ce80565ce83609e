/**
 * How a restore point is stored: a commit of the working tree, on top of HEAD. Its last parent holds the index and a
 * file with the rest, which the commit's message names. A point of data format 1 is the first commit alone.
 */

import type { IndexState } from './index-state.ts';
import type { Repository } from './repository.ts';
import { commitOf, IDENTITY } from './repository.ts';
import type { Ignored } from './secrets.ts';
import type { Snapshot } from './snapshot.ts';

export interface Point extends Snapshot {
  head: string | null;
  /** Null where HEAD was detached, and undefined where that is not known. */
  branch?: string | null;
  index: IndexState;
  /** The commits that were being merged. */
  merging: string[];
  /** Where other branches were, if an undo was about to move them. */
  branches: [string, string | null][];
}

const commitTree = (repository: Repository, tree: string, parents: string[], message: string): Promise<string> =>
  repository.text(['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree], {
    input: `${message}\n`,
    env: IDENTITY,
  });

/** Gives the point's commit. */
export async function writePoint(repository: Repository, ref: string, message: string, point: Point): Promise<string> {
  const { head, tree, index, merging, branches, exact } = point;
  const details = await repository.text(['hash-object', '-w', '--stdin'], { input: JSON.stringify(point) });
  const blobs = exact.map(([, blob], number) => `100644 blob ${blob}\texact-${number}\n`).join('');
  const listing = `100644 blob ${details}\tdetails.json\n040000 tree ${index.tree}\tindex\n${blobs}`;
  const kept = new Set([...merging, ...branches.flatMap(([, tip]) => tip ?? [])]);
  const rest = await commitTree(repository, await repository.text(['mktree'], { input: listing }), [...kept], 'index');
  const commit = await commitTree(repository, tree, head ? [head, rest] : [rest], `${message}\n\nDetails: ${details}`);
  await repository.git(['update-ref', '--no-deref', ref, commit], { env: IDENTITY });
  return commit;
}

/** Null if there is no such point. */
export async function readPoint(repository: Repository, name: string): Promise<Point | null> {
  const commit = await commitOf(repository, name);
  if (!commit) return null;
  const text = await repository.text(['cat-file', 'commit', commit]);
  const field = (key: string) => new RegExp(`^${key} (\\w+)$`, 'm').exec(text)?.[1];
  const details = field('Details:');
  if (details) return JSON.parse(await repository.text(['cat-file', 'blob', details]));
  const [tree = '', head = null] = [field('tree'), field('parent')];
  const marks = { 'assume-unchanged': [], 'skip-worktree': [] };
  const index = { tree: head ?? tree, conflicts: [], intended: [], marks };
  return {
    tree,
    head,
    index,
    skipped: [],
    ignored: [],
    withheld: [],
    identities: [],
    exact: [],
    nested: [],
    modes: [],
    merging: [],
    branches: [],
  };
}

/** All that a point did not look into, since git ignored it then or earlier. */
export const ignoredAt = (point: Point | null): string[] => (point ? [...point.ignored, ...point.withheld] : []);

/** The branches that a return to the point puts in place, each with its commit or with null for none. */
export const branchesAt = ({ branch, head, branches }: Point): Point['branches'] =>
  branch ? [...branches, [branch, head]] : branches;

export const secretsAt = (...points: (Point | null)[]): Ignored => ({
  names: points.flatMap(ignoredAt),
  identities: points.flatMap((point) => point?.identities ?? []),
});
