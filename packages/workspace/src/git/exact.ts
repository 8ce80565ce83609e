/** Keeps the bytes of files that git would not give back as they are, because of a filter or a rule for line endings. */

import { writeFile } from 'node:fs/promises';
import { MOST_FILE_BYTES } from './budget.ts';
import { indexEntries } from './index-state.ts';
import { fieldsOf, inputOf, pathOf, statsOf } from './names.ts';
import type { Repository } from './repository.ts';
import { inScratch } from './scratch.ts';

/** A file with the blob of its bytes. */
export type Exact = [name: string, blob: string];

/** git reads one path a line, and takes C's quotes. */
const quoted = (path: Buffer): string =>
  `"${path.toString('latin1').replace(/[^\w ./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"\n`;

async function hashesOf(repository: Repository, root: string, names: string[], ...flags: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => quoted(pathOf({ ...repository, root }, name))).join('');
  return (await repository.text(['hash-object', ...flags, '--no-filters', '--stdin-paths'], { input })).split('\n');
}

/** A filter can hide an edit from `git status`. That of Git LFS loses nothing, and its files are large. */
async function filteredIn(repository: Repository): Promise<string[]> {
  const names = fieldsOf(
    await repository.git(['ls-files', '-z', '--', ':(exclude,attr:!filter)', ':(exclude,attr:filter=lfs)']),
  );
  const stats = await statsOf(repository, names);
  return names.filter((_, index) => stats[index]?.isFile() && stats[index].size <= MOST_FILE_BYTES);
}

/**
 * `stored` are the plain files that have just been put in the index, and `unsaved` those that must not be. A file that
 * comes back whole gets no second copy, so what a filter encrypts is not stored in the clear.
 */
export async function keepExact(
  repository: Repository,
  stored: string[],
  isUnsaved: (name: string) => unknown,
): Promise<Exact[]> {
  const names = [...new Set([...stored, ...(await filteredIn(repository)).filter((name) => !isUnsaved(name))])];
  if (names.length === 0) return [];
  const [hashes, entries] = await Promise.all([hashesOf(repository, repository.root, names), indexEntries(repository)]);
  const blobs = new Map(entries.map(({ name, info }) => [name, info.split(' ')[1]]));
  const converted = names.flatMap((name, index): Exact[] =>
    blobs.get(name) === hashes[index] ? [] : [[name, hashes[index] ?? '']],
  );
  if (converted.length === 0) return [];
  const lossy = await inScratch(async (folder) => {
    const files = converted.map(([name]) => name);
    await repository.git(['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input: inputOf(files) });
    const returned = await hashesOf(repository, folder, files);
    return converted.flatMap(([name, hash], index) => (returned[index] === hash ? [] : name));
  });
  const written = await hashesOf(repository, repository.root, lossy, '-w');
  return lossy.map((name, index) => [name, written[index] ?? '']);
}

export async function writeExact(repository: Repository, [name, blob]: Exact): Promise<void> {
  await writeFile(pathOf(repository, name), await repository.git(['cat-file', 'blob', blob]));
}
