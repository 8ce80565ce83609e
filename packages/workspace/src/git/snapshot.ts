import { access, constants, copyFile, lstat, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pRetry from 'p-retry';
import type { Repository } from './repository.ts';

export type Snapshot = {
  tree: string;
  /** Paths whose present content is not in the tree: very large or unreadable files, and nested repositories. */
  skipped: string[];
};

/** Larger files are data or build output, and would bloat the user's repository for a month. */
const MAX_FILE_BYTES = 20 * 1024 * 1024;
/** An agent is at work in the tree, and git gives up on a file that changes kind or vanishes under it. */
const RETRY = { retries: 2, minTimeout: 100 };
const CONFLICT = /^(U.|.U|AA|DD)/;

const isMissing = (error: unknown): boolean => /^(ENOENT|ENOTDIR)$/.test(`${(error as NodeJS.ErrnoException).code}`);

/** The copy's cached file times spare git from reading unchanged files. */
async function copyIndex(from: string, to: string): Promise<void> {
  try {
    const { mtimeMs } = await stat(from);
    await copyFile(from, to);
    // git distrusts entries as new as the index. A fresh time would hide an edit made just after it was written.
    const seconds = Math.floor(mtimeMs / 1000);
    await utimes(to, seconds, seconds);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

async function fateOf(path: Buffer): Promise<'save' | 'remove' | 'skip'> {
  try {
    const stats = await lstat(path);
    if (stats.isSymbolicLink() || stats.isDirectory()) return 'save';
    if (!stats.isFile()) return 'remove';
    await access(path, constants.R_OK);
    return stats.size > MAX_FILE_BYTES ? 'skip' : 'save';
  } catch (error) {
    return isMissing(error) ? 'remove' : 'skip';
  }
}

async function writeTree(repository: Repository, indexFile: string): Promise<Snapshot> {
  const env = { GIT_INDEX_FILE: indexFile };
  await copyIndex(repository.indexFile, indexFile);
  const status = await repository.git(
    ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty'],
    { env },
  );
  // File names are bytes, which latin1 carries through strings unchanged.
  const bytes = (name: string): Buffer => Buffer.from(name, 'latin1');
  const root = Buffer.from(`${repository.root}/`);
  const paths = { save: [] as string[], remove: [] as string[], skip: [] as string[] };
  for (const entry of status.toString('latin1').split('\0').slice(0, -1)) {
    const name = entry.slice(3);
    if (entry[1] === ' ' || entry.startsWith('?? .aiq/')) continue;
    const isConflict = CONFLICT.test(entry);
    if (name.endsWith('/')) paths.skip.push(name);
    else if (entry[1] === 'D' && !isConflict) paths.remove.push(name);
    else {
      const fate = await fateOf(Buffer.concat([root, bytes(name)]));
      paths[fate].push(name);
      // No tree can be written while a conflict is left in the index.
      if (fate === 'skip' && isConflict) paths.remove.push(name);
    }
  }
  for (const [names, flags] of [
    [paths.remove, ['--force-remove']],
    [paths.save, ['--add', '--remove', '--replace']],
  ] as const) {
    if (names.length === 0) continue;
    await repository.git(['update-index', ...flags, '-z', '--stdin'], { env, input: bytes(`${names.join('\0')}\0`) });
  }
  const tree = await repository.text(['write-tree'], { env });
  return { tree, skipped: paths.skip.map((name) => String(bytes(name))) };
}

/** Stores the working tree as git objects, through an index of its own. */
export function snapshot(repository: Repository): Promise<Snapshot> {
  return pRetry(async () => {
    const folder = await mkdtemp(join(tmpdir(), 'aiq-index-'));
    try {
      return await writeTree(repository, join(folder, 'index'));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }, RETRY);
}
