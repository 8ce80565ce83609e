import { createHash } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** About half a second of work, should the workspace be a whole home folder. */
const MAX_ENTRIES = 20_000;

/**
 * A hash of the names, sizes and modification times below a folder, or null if it cannot be read. Shallow entries come
 * first, so that what the limit cuts off is the depths of a dependency folder.
 */
export async function hashFolder(root: string): Promise<string | null> {
  const hash = createHash('sha256');
  const folders = [''];
  let room = MAX_ENTRIES;
  for (const folder of folders) {
    const names = await readdir(join(root, folder)).catch(() => null);
    if (!names && folder === '') return null;
    const paths = (names ?? [])
      .filter((name) => name !== '.aiq')
      .sort()
      .slice(0, room)
      .map((name) => join(folder, name));
    const entries = paths.map(async (path) => ({ path, stats: await lstat(join(root, path)).catch(() => null) }));
    for (const { path, stats } of await Promise.all(entries)) {
      if (stats?.isDirectory()) folders.push(path);
      hash.update(stats?.isDirectory() ? `${path}/\0` : `${path}\0${stats?.size} ${stats?.mtimeMs}\0`);
    }
    room -= paths.length;
    if (room === 0) break;
  }
  return hash.digest('hex');
}
