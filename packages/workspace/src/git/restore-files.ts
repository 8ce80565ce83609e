/** Takes the working tree from one restore point to another. It touches no file that the first does not hold. */

import { chmod, rmdir, unlink } from 'node:fs/promises';
import { coverage, fieldsOf, foldersOf, inputOf, pathOf, statsOf } from './names.ts';
import type { Point } from './point.ts';
import { ignoredAt } from './point.ts';
import type { Repository } from './repository.ts';
import { withOwnIndex } from './scratch.ts';

const SUBMODULE = /^:(160000|\d+ 160000) /;

async function differences(repository: Repository, from: Point, to: Point) {
  const fields = fieldsOf(await repository.git(['diff-tree', '-r', '-z', '--no-renames', from.tree, to.tree]));
  return fields.flatMap((info, index) =>
    index % 2 === 0 && !SUBMODULE.test(info) ? { change: info.slice(-1), name: fields[index + 1] ?? '' } : [],
  );
}

const removeIfEmpty = (repository: Repository, folder: string): Promise<boolean> =>
  rmdir(pathOf(repository, folder)).then(
    () => true,
    () => false,
  );

async function remove(repository: Repository, name: string): Promise<void> {
  await unlink(pathOf(repository, name));
  for (const folder of foldersOf(name).reverse()) if (!(await removeIfEmpty(repository, folder))) break;
}

/** Whether git would have to remove something to create the file. It would do so without a word. */
async function isBlocked(repository: Repository, name: string): Promise<boolean> {
  const [own, ...around] = await statsOf(repository, [name, ...foldersOf(name).map((folder) => folder.slice(0, -1))]);
  if (around.some((stats) => stats && !stats.isDirectory())) return true;
  return Boolean(own) && !(await removeIfEmpty(repository, name));
}

/** `present` must be the tree as it is. Gives the files that may still differ from `target`. */
export async function restoreFiles(repository: Repository, present: Point, target: Point): Promise<string[]> {
  const isUnsaved = coverage([present, target].flatMap(({ skipped, withheld }) => [...skipped, ...withheld]));
  const wasIgnored = coverage(ignoredAt(target));
  const isNested = coverage([...present.nested, ...target.nested]);
  const changes = await differences(repository, present, target);
  const left: string[] = [];
  const written: string[] = [];
  for (const { name } of changes.filter(({ change }) => change === 'D')) {
    if (isUnsaved(name) || isNested(name)) left.push(name);
    else if (!wasIgnored(name)) await remove(repository, name);
  }
  for (const { name, change } of changes.filter(({ change }) => change !== 'D')) {
    const isKept = isUnsaved(name) || (change === 'A' && (isNested(name) || (await isBlocked(repository, name))));
    (isKept ? left : written).push(name);
  }
  await withOwnIndex(repository, async (copy) => {
    await copy.git(['read-tree', target.tree]);
    await copy.git(['checkout-index', '--force', '-z', '--stdin'], { input: inputOf(written) });
  });
  const isLeft = coverage(left);
  for (const [name, mode] of target.modes)
    if (!isLeft(name) && !isUnsaved(name)) await chmod(pathOf(repository, name), mode);
  const restored = new Set(changes.map(({ name }) => name));
  const neverSaved = ignoredAt(present).filter((name) => !wasIgnored(name) && !restored.has(name));
  return [...new Set([...left, ...present.skipped, ...target.skipped, ...neverSaved])];
}
