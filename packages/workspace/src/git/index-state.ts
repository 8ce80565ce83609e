/** Saves what the index holds, and puts it back. */

import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { fieldsOf, foldersOf, inputOf, pathOf, statsOf } from './names.ts';
import type { Repository } from './repository.ts';
import { inScratch, withOwnIndex } from './scratch.ts';

/** The marks by which a user hides a file's local edits from git. */
export const MARKS = ['assume-unchanged', 'skip-worktree'] as const;
export type Marks = Record<(typeof MARKS)[number], string[]>;

export interface IndexEntry {
  /** As `git ls-files -v` gives it. */
  tag: string;
  /** The mode, the object and the stage. */
  info: string;
  name: string;
}

export interface IndexState {
  tree: string;
  /** What a tree cannot hold: entries in conflict, and files that were added with `git add -N`. */
  conflicts: Omit<IndexEntry, 'tag'>[];
  intended: Omit<IndexEntry, 'tag'>[];
  marks: Marks;
}

export async function indexEntries(repository: Repository): Promise<IndexEntry[]> {
  return fieldsOf(await repository.git(['ls-files', '-v', '--stage', '-z'])).map((line) => {
    const tab = line.indexOf('\t');
    return { tag: line.slice(0, 1), info: line.slice(2, tab), name: line.slice(tab + 1) };
  });
}

export async function marksOf(repository: Repository, entries: IndexEntry[]): Promise<Marks> {
  const tagged = (tags: RegExp) => entries.flatMap(({ tag, name }) => (tags.test(tag) ? name : []));
  const skipped = tagged(/s/i);
  const stats = await statsOf(repository, skipped);
  // One that is not on disk is outside a sparse checkout, and hides no edit.
  return { 'assume-unchanged': tagged(/[hs]/), 'skip-worktree': skipped.filter((_, index) => stats[index]) };
}

export async function updateIndex(repository: Repository, flags: string[], names: readonly string[]): Promise<void> {
  if (names.length > 0) await repository.git(['update-index', ...flags, '-z', '--stdin'], { input: inputOf(names) });
}

export async function clearMarks(repository: Repository, marks: Marks): Promise<void> {
  for (const mark of MARKS) await updateIndex(repository, [`--no-${mark}`], marks[mark]);
}

export const saveIndex = (repository: Repository, entries: IndexEntry[], marks: Marks): Promise<IndexState> =>
  withOwnIndex(repository, async (copy) => {
    const conflicts = entries.flatMap(({ info, name }) => (info.endsWith(' 0') ? [] : { info, name }));
    const names = conflicts.map(({ name }) => name);
    await updateIndex(copy, ['--force-remove'], names);
    const tree = await copy.text(['write-tree']);
    const differing = ['diff-index', '--cached', '--ita-visible-in-index', '--name-only', '-z', tree];
    const outside = new Set(fieldsOf(await copy.git(differing)));
    const intended = entries.flatMap(({ info, name }) => (outside.has(name) ? { info, name } : []));
    return { tree, conflicts, intended, marks };
  });

/** git makes such entries only from files, which may be gone or of another kind by now, so it is shown stand-ins. */
const addIntended = (repository: Repository, intended: IndexState['intended']): Promise<void> =>
  inScratch(async (root) => {
    const at = (name: string) => pathOf({ ...repository, root }, name);
    for (const { info, name } of intended) {
      await mkdir(at(foldersOf(name).at(-1) ?? ''), { recursive: true });
      if (info.startsWith('120000')) await symlink('.', at(name));
      else await writeFile(at(name), '', { mode: info.startsWith('100755') ? 0o700 : 0o600 });
    }
    const add = ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
    const env = { GIT_LITERAL_PATHSPECS: '1', GIT_WORK_TREE: root };
    await repository.git(add, { input: inputOf(intended.map(({ name }) => name)), env });
  });

/** `marks` are those that the index has now. */
export async function restoreIndex(repository: Repository, state: IndexState, marks: Marks): Promise<void> {
  const { tree, conflicts, intended } = state;
  await clearMarks(repository, marks);
  await repository.git(['read-tree', '--reset', tree]);
  if (conflicts.length > 0) {
    const input = inputOf(conflicts.map(({ info, name }) => `${info}\t${name}`));
    await repository.git(['update-index', '-z', '--index-info'], { input });
  }
  if (intended.length > 0) await addIntended(repository, intended);
  for (const mark of MARKS) await updateIndex(repository, [`--${mark}`], state.marks[mark]);
}
