/** Ways to use git that leave the user's index and objects as they are. */

import { copyFile, mkdir, mkdtemp, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from './repository.ts';
import { gitPath, withOptions } from './repository.ts';

export async function inScratch<T>(job: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'aiq-git-'));
  return job(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** The copy's cached file times spare git from reading unchanged files. */
async function copyIndex(from: string, to: string): Promise<void> {
  try {
    const { mtimeMs } = await stat(from);
    await copyFile(from, to);
    // git distrusts entries as new as the index. A fresh time would hide an edit made just after it was written.
    const seconds = Math.floor(mtimeMs / 1000);
    await utimes(to, seconds, seconds);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** `job` gets the repository with a copy of its index. */
export const withOwnIndex = <T>(repository: Repository, job: (copy: Repository) => Promise<T>): Promise<T> =>
  inScratch(async (folder) => {
    const indexFile = join(folder, 'index');
    await copyIndex(repository.indexFile, indexFile);
    return job({ ...withOptions(repository, { env: { GIT_INDEX_FILE: indexFile } }), indexFile });
  });

/** The objects that `job` stores are gone when it ends. */
export const withOwnObjects = <T>(repository: Repository, job: (copy: Repository) => Promise<T>): Promise<T> =>
  inScratch(async (folder) => {
    await mkdir(join(folder, 'info'));
    await writeFile(join(folder, 'info/alternates'), `${await gitPath(repository, 'objects')}\n`);
    return job(withOptions(repository, { env: { GIT_OBJECT_DIRECTORY: folder } }));
  });
