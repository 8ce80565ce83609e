/** Stores the working tree as git objects, through an index of its own. */

import { access, constants } from 'node:fs/promises';
import { isCheckout } from '@aiq/os/checkout';
import pRetry from 'p-retry';
import { isPlaceholder } from '../placeholders.ts';
import type { Budget } from './budget.ts';
import { USUAL_BUDGET, withinBudget } from './budget.ts';
import type { Exact } from './exact.ts';
import { keepExact } from './exact.ts';
import type { IndexEntry, Marks } from './index-state.ts';
import { clearMarks, indexEntries, marksOf, updateIndex } from './index-state.ts';
import { coverage, fieldsOf, foldersOf, pathOf, statsOf } from './names.ts';
import type { Repository } from './repository.ts';
import { withOwnIndex } from './scratch.ts';
import type { Ignored } from './secrets.ts';
import { identitiesOf, ignoredAmong } from './secrets.ts';

export interface Snapshot {
  tree: string;
  /** Files whose content is not in the tree, since they are too large, too many or unreadable. */
  skipped: string[];
  /** Files and folders that git ignores. */
  ignored: string[];
  /** Those that git ignored earlier and no longer does. They may be secrets, so their content is not in the tree. */
  withheld: string[];
  /** Of the ignored and the withheld. */
  identities: string[];
  exact: Exact[];
  /** The folders of submodules and nested repositories. */
  nested: string[];
  /** Of stored files and their folders, the permissions that git would not give back. */
  modes: [string, number][];
}

export interface SnapshotRules {
  /** What to withhold, and what to skip. */
  ignoredEarlier?: Ignored;
  skip?: string[];
  /** A tree whose files are stored whatever ignores them now, since they are about to be overwritten. */
  replacedBy?: string;
  budget?: Budget;
}

/** An agent is at work in the tree, and git gives up on a file that changes kind or vanishes under it. */
const RETRY = { retries: 2, minTimeout: 100 };
const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '-uall',
  '--ignored=matching',
  '--no-renames',
  '--ignore-submodules=dirty',
];
/** aiq's notes, and the folder that a CLI's sandbox makes and ignores for as long as its agent is there. */
const NOT_THE_USERS = /^(\?\?|!!) \.aiq\/|^!! (.*\/)?\.claude\/\.cc-writes\/$/;
const CONFLICT = /^(U.|.U|AA|DD)/;

export const isUsualMode = (mode: number): boolean => [0o644, 0o755, 0o664, 0o775].includes(mode & 0o777);

/** What `git status` says, sorted by what must be done about it. */
async function readStatus(repository: Repository) {
  const found = { changed: [], staged: [], deleted: [], conflicts: [], ignored: [], nested: [] } as Record<
    'changed' | 'staged' | 'deleted' | 'conflicts' | 'ignored' | 'nested',
    string[]
  >;
  for (const entry of fieldsOf(await repository.git(STATUS))) {
    const name = entry.slice(3);
    if (entry.startsWith('A ')) found.staged.push(name);
    if (entry[1] === ' ' || NOT_THE_USERS.test(entry)) continue;
    if (entry[0] === '!') found.ignored.push(name);
    else if (name.endsWith('/')) found.nested.push(name);
    else if (CONFLICT.test(entry)) found.conflicts.push(name);
    else found[entry[1] === 'D' ? 'deleted' : 'changed'].push(name);
  }
  return found;
}

const submodulesIn = (repository: Repository, entries: IndexEntry[]): string[] =>
  entries.flatMap(({ info, name }) =>
    info.startsWith('160000') && isCheckout(String(pathOf(repository, name))) ? `${name}/` : [],
  );

const isReadable = (path: Buffer): Promise<boolean> =>
  access(path, constants.R_OK).then(
    () => true,
    () => false,
  );

async function writeTree(
  copy: Repository,
  entries: IndexEntry[],
  marks: Marks,
  rules: SnapshotRules,
): Promise<Snapshot> {
  const { ignoredEarlier = { names: [], identities: [] }, skip = [], replacedBy, budget = USUAL_BUDGET } = rules;
  await clearMarks(copy, marks);
  const { changed, staged, deleted, conflicts, ignored, nested } = await readStatus(copy);
  const replaced = new Set(replacedBy && fieldsOf(await copy.git(['ls-tree', '-r', '-z', '--name-only', replacedBy])));
  const tracked = entries.map(({ name }) => name);
  const wasIgnored = await ignoredAmong(copy, ignoredEarlier, [...changed, ...staged]);
  const [isIgnored, skips] = [coverage(ignored), coverage(skip)];
  const withheld = new Set<string>();
  function withholds(name: string): boolean {
    const cover = replaced.has(name) ? undefined : wasIgnored(name);
    if (cover) withheld.add(cover);
    return cover !== undefined;
  }
  const wanted = [...changed, ...conflicts, ...[...replaced].filter(isIgnored)].filter((name) => !withholds(name));
  const stats = await statsOf(copy, wanted);
  // A folder here is a submodule, of which the tree holds the commit.
  const files = wanted.flatMap((name, index) => {
    const found = stats[index];
    const isSubmodule = found?.isDirectory() && isCheckout(String(pathOf(copy, name)));
    if (isPlaceholder(name, found)) return [];
    if (found && (found.isFile() || found.isSymbolicLink() || isSubmodule)) return { name, size: found.size, found };
    deleted.push(name);
    return [];
  });
  const chosen = withinBudget(
    files.filter(({ name }) => !skips(name)),
    tracked,
    budget,
  );
  const modes: Snapshot['modes'] = [];
  for (const { name, found } of files) {
    if (!chosen.has(name) || !found.isFile()) continue;
    const mode = found.mode & 0o777;
    const isOpen = (mode & 0o444) === 0o444 || (await isReadable(pathOf(copy, name)));
    if (!isOpen) chosen.delete(name);
    // An undo may narrow a usual mode, and its own undo must widen it again.
    else if (replacedBy || !isUsualMode(mode)) modes.push([name, mode]);
  }
  const folders = [...new Set([...chosen].flatMap(foldersOf))];
  for (const [index, stats] of (await statsOf(copy, folders)).entries())
    if (stats && !isUsualMode(stats.mode)) modes.push([folders[index] ?? '', stats.mode & 0o777]);
  // No tree can be written while a conflict is left in the index.
  await updateIndex(copy, ['--force-remove'], [...deleted, ...conflicts, ...tracked.filter(withholds)]);
  await updateIndex(copy, ['--add', '--remove', '--replace'], [...chosen]);
  const skipped = files.flatMap(({ name }) => (chosen.has(name) ? [] : name));
  const plain = files.flatMap(({ name, found }) => (chosen.has(name) && found.isFile() ? name : []));
  const [tree, exact, identities] = await Promise.all([
    copy.text(['write-tree']),
    keepExact(copy, plain, coverage(skipped)),
    identitiesOf(copy, [...withheld, ...ignored]),
  ]);
  return {
    tree,
    exact,
    identities,
    skipped,
    ignored,
    withheld: [...withheld],
    nested: [...new Set([...nested, ...submodulesIn(copy, entries)])],
    modes,
  };
}

/** Also gives the entries of the index, and the marks that it saw through. */
export const snapshot = (repository: Repository, rules: SnapshotRules = {}) =>
  pRetry(
    () =>
      withOwnIndex(repository, async (copy) => {
        const entries = await indexEntries(copy);
        const marks = await marksOf(copy, entries);
        return { files: await writeTree(copy, entries, marks, rules), entries, marks };
      }),
    RETRY,
  );
