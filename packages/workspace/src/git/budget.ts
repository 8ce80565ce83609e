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
export const MOST_FILE_BYTES = 20 * 1024 ** 2;
/** What a file takes on disk at least. */
const BLOCK_BYTES = 4096;

export interface Changed {
  name: string;
  size: number;
}

/**
 * Edits of tracked files come first, then small files. A file in an untracked folder weighs as much as that whole
 * folder, level by level, so that a draft comes before a build's thousands of tiny files.
 */
function byWorth(files: Changed[], tracked: string[]): Changed[] {
  const known = new Set(tracked.flatMap((name) => [name, ...foldersOf(name)]));
  const weights = new Map<string, number>();
  const placed = files.map((file) => ({
    file,
    path: [...foldersOf(file.name), file.name].filter((part) => !known.has(part)),
  }));
  for (const { file, path } of placed)
    for (const part of path) weights.set(part, (weights.get(part) ?? 0) + file.size + BLOCK_BYTES);
  const weighed = placed.map(({ file, path }) => ({
    file,
    keys: path.length > 0 ? path.map((part) => weights.get(part) ?? 0) : [0, file.size],
  }));
  const compare = (a: number[], b: number[]) =>
    a.map((key, index) => key - (b[index] ?? 0)).find((step) => step !== 0) ?? 0;
  return weighed.sort((a, b) => compare(a.keys, b.keys)).map(({ file }) => file);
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
