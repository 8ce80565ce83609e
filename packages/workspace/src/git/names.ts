/** File names are bytes. Here they are latin1 strings, which carry any bytes unchanged. */

import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import type { Repository } from './repository.ts';

const bytesOf = (name: string): Buffer => Buffer.from(name, 'latin1');

/** The fields of git's output with `-z`. */
export const fieldsOf = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);

/** The input for git with `-z --stdin`. */
export const inputOf = (names: readonly string[]): Buffer => bytesOf(names.map((name) => `${name}\0`).join(''));

export const pathOf = ({ root }: Repository, name: string): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), bytesOf(name)]);

export const readable = (name: string): string => String(bytesOf(name));

/** The folders around a file, outermost first, each with its slash. */
export const foldersOf = (name: string): string[] =>
  [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));

/** Finds the one of `names` that is a given file, or a folder around it. A folder's name ends in a slash. */
export function coverage(names: readonly string[]): (name: string) => string | undefined {
  const set = new Set(names);
  return (name) => (set.size === 0 ? undefined : [...foldersOf(name), name].find((each) => set.has(each)));
}

/** Bounds the memory that a folder of a million files takes. */
const STATS_AT_ONCE = 500;

/** Null for each file that is not there. */
export async function statsOf(repository: Repository, names: readonly string[]): Promise<(Stats | null)[]> {
  const all: (Stats | null)[] = [];
  for (let from = 0; from < names.length; from += STATS_AT_ONCE) {
    const some = names.slice(from, from + STATS_AT_ONCE);
    all.push(...(await Promise.all(some.map((name) => lstat(pathOf(repository, name)).catch(() => null)))));
  }
  return all;
}

/** More files than this in one folder are named by that folder. */
const MOST_IN_FOLDER = 3;

/** The files for people, with a crowd of them shortened to their folder. */
export function namesInShort(names: readonly string[]): string[] {
  const topOf = (name: string) => foldersOf(name)[0] ?? name;
  const counts = new Map<string, number>();
  for (const name of names) counts.set(topOf(name), (counts.get(topOf(name)) ?? 0) + 1);
  const short = names.map((name) => {
    const files = counts.get(topOf(name)) ?? 0;
    return files > MOST_IN_FOLDER ? `${topOf(name)} (${files} files)` : name;
  });
  return [...new Set(short)].sort().map(readable);
}
