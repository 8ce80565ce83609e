/** Chooses the files that a restore point stores, so that it is quick whatever lies in the tree. */

import { foldersOf } from './names.ts';

export interface Budget {
  bytes: number;
  files: number;
}

/** About two seconds of hashing and writing. */
export const USUAL_BUDGET: Budget = { bytes: 50 * 1024 ** 2, files: 5000 };
/** An undo removes only what it has saved, and may take its time. */
export const UNDO_BUDGET: Budget = { bytes: 2 * 1024 ** 3, files: 200_000 };

/** Larger files are data or build output, and would bloat the user's repository for a month. */
const MOST_FILE_BYTES = 20 * 1024 ** 2;
/** What a file takes on disk at least. */
const BLOCK_BYTES = 4096;

export interface Changed {
  name: string;
  size: number;
}

/**
 * Edits of tracked files come first, then small files. A file in an untracked folder weighs as much as that whole
 * folder, so that a draft comes before a build's thousands of tiny files.
 */
function byWorth(files: Changed[], tracked: string[]): Changed[] {
  const known = new Set(tracked.flatMap((name) => [name, ...foldersOf(name)]));
  const groupOf = (name: string) => foldersOf(name).find((folder) => !known.has(folder)) ?? name;
  const weights = new Map<string, number>();
  const grouped = files.map((file) => ({ file, group: groupOf(file.name) }));
  for (const { file, group } of grouped)
    weights.set(group, known.has(file.name) ? 0 : (weights.get(group) ?? 0) + file.size + BLOCK_BYTES);
  const weightOf = (group: string) => weights.get(group) ?? 0;
  return grouped
    .sort((a, b) => weightOf(a.group) - weightOf(b.group) || a.file.size - b.file.size)
    .map(({ file }) => file);
}

export function withinBudget(files: Changed[], tracked: string[], budget: Budget): Set<string> {
  const fitting = files.filter(({ size }) => size <= MOST_FILE_BYTES);
  const fitsAll = fitting.length <= budget.files && fitting.reduce((sum, { size }) => sum + size, 0) <= budget.bytes;
  const chosen = new Set<string>();
  let bytesLeft = budget.bytes;
  for (const { name, size } of fitsAll ? fitting : byWorth(fitting, tracked)) {
    if (size > bytesLeft || chosen.size >= budget.files) continue;
    bytesLeft -= size;
    chosen.add(name);
  }
  return chosen;
}
