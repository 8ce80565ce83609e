/** Knows the files that git ignored at an earlier restore point, also under a new name. They may be secrets. */

import type { Stats } from 'node:fs';
import { coverage, foldersOf, statsOf } from './names.ts';
import type { Repository } from './repository.ts';

export interface Ignored {
  names: string[];
  /** What those files and folders keep when they are moved. */
  identities: string[];
}

/** A tree with more ignored names than this is full of build output, and those past it are known by name alone. */
const MOST_IDENTITIES = 2000;

/** A system that keeps no time of birth gives a deleted file's number to the next one, so there nothing is known again. */
const identityOf = (stats: Stats | null | undefined): string[] =>
  stats?.birthtimeMs ? [`${stats.ino} ${stats.birthtimeMs}`] : [];

export async function identitiesOf(repository: Repository, names: string[]): Promise<string[]> {
  return (await statsOf(repository, names.slice(0, MOST_IDENTITIES))).flatMap(identityOf);
}

/** Finds the ignored file or folder that covers one of `changed`, or any other file. */
export async function ignoredAmong(repository: Repository, earlier: Ignored, changed: string[]) {
  const identities = new Set(earlier.identities);
  const parts = identities.size === 0 ? [] : [...new Set(changed.flatMap((name) => [...foldersOf(name), name]))];
  const stats = await statsOf(repository, parts);
  const moved = parts.filter((_, index) => identityOf(stats[index]).some((identity) => identities.has(identity)));
  return coverage([...earlier.names, ...moved]);
}
