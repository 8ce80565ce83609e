/** Tells whether a workspace has changed. It stores nothing, and writes nothing to the repository. */

import { createHash, type Hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isCheckout } from '@aiq/os/checkout';
import type { Env } from '@aiq/os/env';
import { fieldsOf, pathOf } from './git/names.ts';
import type { Repository } from './git/repository.ts';
import { openInner, openRepository } from './git/repository.ts';
import { isPlaceholder } from './placeholders.ts';

export interface Survey {
  /**
   * Changes with HEAD and with the files, also those of submodules and nested repositories. The part before the colon
   * leaves out what the files hold. Null if it could not be taken.
   */
  tree: string | null;
  /** When a file last changed, of those that differ from HEAD or were committed after `since`. */
  changedAt: number;
}

interface Walk {
  hash: Hash;
  content: Hash;
  env: Env;
  since: number | null;
  changedAt: number;
  /** Past these, a file is known by its size and its time. */
  bytesLeft: number;
  filesLeft: number;
}

/** A file that is written again with the same content is no change, so files are read, up to these amounts. */
const MOST_READ = { file: 4 * 1024 * 1024, bytes: 64 * 1024 * 1024, files: 2000 };
/** About two seconds of work, should a workspace outside git be a whole home folder. */
const MOST_ENTRIES = 100_000;
/** While the checkpoint is being written, a copy of it has a number after its name. */
const NO_WORK = /^(\.git|\.aiq|AUTOWORK_CHECKPOINT\.md(\.\d+)?|node_modules|\.venv|__pycache__)$/;

const statsOf = (path: string | Buffer): Promise<Stats | null> => lstat(path).catch(() => null);

async function addFile(walk: Walk, path: Buffer, stats: Stats | null): Promise<void> {
  // A folder's time tells when a file left it.
  walk.changedAt = Math.max(walk.changedAt, (stats ?? (await statsOf(dirname(String(path)))))?.mtimeMs ?? 0);
  walk.hash.update(path).update(`\0${stats?.mode} ${stats?.size}\0`);
  if (!stats) return;
  const reads = stats.isFile() && stats.size <= Math.min(MOST_READ.file, walk.bytesLeft) && walk.filesLeft-- > 0;
  walk.bytesLeft -= reads ? stats.size : 0;
  const content = stats.isSymbolicLink() ? readlink(path) : reads ? readFile(path) : null;
  walk.content.update((await content?.catch(() => null)) ?? `${stats.mtimeMs}`);
}

/** The repositories in an ignored folder, as where a workspace holds several clones. */
async function clonesIn(folder: string): Promise<string[]> {
  if (isCheckout(folder)) return [folder];
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.flatMap((entry) =>
    entry.isDirectory() && isCheckout(join(folder, entry.name)) ? [join(folder, entry.name)] : [],
  );
}

/** Those of the last commit that are checked out. */
async function submodulesOf(repository: Repository): Promise<string[]> {
  // A branch with no commit has no tree to list.
  const listed = await repository.git(['ls-tree', '-r', '-d', '-z', 'HEAD']).then(fieldsOf, () => []);
  const names = listed.flatMap((entry) => (entry.startsWith('160000') ? entry.slice(entry.indexOf('\t') + 1) : []));
  return names.map((name) => String(pathOf(repository, name))).filter(isCheckout);
}

async function addRepository(walk: Walk, repository: Repository): Promise<void> {
  const { git } = repository;
  const flags = [
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '-z',
    '-uall',
    '--ignored=matching',
    '--no-renames',
    // git would look into them with their own config.
    '--ignore-submodules=dirty',
  ];
  const submodules = submodulesOf(repository);
  const entries = fieldsOf(await git(['status', ...flags]));
  const nested: string[] = [];
  for (const entry of entries) {
    if (entry.startsWith('# branch.oid')) walk.hash.update(entry);
    const name = /^(?:1(?: \S+){7}|u(?: \S+){9}|[?!]) (.*)$/s.exec(entry)?.[1];
    if (name === undefined || NO_WORK.test(name.split('/').findLast(Boolean) ?? '') || name.startsWith('.aiq/'))
      continue;
    const path = pathOf(repository, name.replace(/\/$/, ''));
    if (entry[0] === '!') nested.push(...(name.endsWith('/') ? await clonesIn(String(path)) : []));
    else {
      const stats = await statsOf(path);
      if (stats?.isDirectory() && isCheckout(String(path))) nested.push(String(path));
      else if (!isPlaceholder(name, stats)) await addFile(walk, path, stats);
    }
  }
  if (walk.since !== null) {
    const log = [
      'log',
      `--since=@${Math.floor(walk.since / 1000)}`,
      '--format=',
      '--name-only',
      '-z',
      '--no-renames',
      '--ignore-missing',
      'HEAD',
      '--',
    ];
    for (const name of fieldsOf(await git(log)).filter(Boolean))
      walk.changedAt = Math.max(walk.changedAt, (await statsOf(pathOf(repository, name)))?.mtimeMs ?? 0);
  }
  for (const folder of new Set([...nested, ...(await submodules)])) {
    const inner = await openInner(folder, walk.env);
    await (inner ? addRepository(walk, inner) : addFolder(walk, folder));
  }
}

async function addFolder(walk: Walk, root: string): Promise<void> {
  const folders = [root];
  let room = MOST_ENTRIES;
  for (const folder of folders) {
    const names = await readdir(folder).catch((error) => (folder === root ? Promise.reject(error) : []));
    room -= names.length;
    if (room < 0) throw new Error(`${root} is too large to survey`);
    const paths = names
      .filter((name) => !NO_WORK.test(name))
      .sort()
      .map((name) => join(folder, name));
    for (const [index, stats] of (await Promise.all(paths.map(statsOf))).entries()) {
      const path = paths[index] ?? '';
      const inner = stats?.isDirectory() && isCheckout(path) ? await openInner(path, walk.env) : null;
      if (inner) await addRepository(walk, inner);
      else if (stats?.isDirectory()) folders.push(path);
      else await addFile(walk, Buffer.from(path), stats);
    }
  }
}

/** Never rejects. */
export async function survey(workspace: string, env: Env, since: number | null = null): Promise<Survey> {
  const walk = {
    hash: createHash('sha1'),
    content: createHash('sha1'),
    env,
    since,
    changedAt: 0,
    bytesLeft: MOST_READ.bytes,
    filesLeft: MOST_READ.files,
  };
  try {
    const repository = await openRepository(workspace, env);
    await (repository ? addRepository(walk, repository) : addFolder(walk, workspace));
    return { tree: `${walk.hash.digest('hex')}:${walk.content.digest('hex')}`, changedAt: walk.changedAt };
  } catch {
    return { tree: null, changedAt: Infinity };
  }
}

export const fingerprint = async (workspace: string, env: Env): Promise<string | null> =>
  (await survey(workspace, env)).tree;
