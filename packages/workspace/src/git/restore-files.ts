/** Takes the working tree from one restore point to another. It touches no file that the first does not hold. */

import { chmod, rm, rmdir } from 'node:fs/promises';
import { writeExact } from './exact.ts';
import { coverage, fieldsOf, foldersOf, inputOf, pathOf, statsOf } from './names.ts';
import type { Point } from './point.ts';
import { ignoredAt } from './point.ts';
import type { Repository } from './repository.ts';
import { withOwnIndex } from './scratch.ts';
import { isUsualMode } from './snapshot.ts';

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

/** A file outside a sparse checkout is not there to be removed. */
async function remove(repository: Repository, name: string, neededFolders: Set<string>): Promise<void> {
  await rm(pathOf(repository, name), { force: true });
  for (const folder of foldersOf(name).reverse())
    if (neededFolders.has(folder) || !(await removeIfEmpty(repository, folder))) break;
}

/** git writes each file anew with the usual permissions, so those that were narrower are put back. */
async function checkOut(repository: Repository, tree: string, names: string[]): Promise<void> {
  const before = await statsOf(repository, names);
  await withOwnIndex(repository, async (copy) => {
    await copy.git(['read-tree', tree]);
    await copy.git(['checkout-index', '--force', '-z', '--stdin'], { input: inputOf(names) });
  });
  for (const [index, name] of names.entries()) {
    const old = before[index];
    const [now] = old?.isFile() && !isUsualMode(old.mode) ? await statsOf(repository, [name]) : [];
    if (old && now?.isFile()) await chmod(pathOf(repository, name), now.mode & (old.mode | ((old.mode & 0o444) >> 2)));
  }
}

/** Whether git would have to remove something to create the file. It would do so without a word. */
async function isBlocked(repository: Repository, name: string): Promise<boolean> {
  const [own, ...around] = await statsOf(repository, [name, ...foldersOf(name).map((folder) => folder.slice(0, -1))]);
  if (around.some((stats) => stats && !stats.isDirectory())) return true;
  return Boolean(own) && !(await removeIfEmpty(repository, name));
}

/**
 * `present` must be the tree as it is. Gives the files that were `left` alone and may differ from `target`, and those
 * that it never held and are `gone`.
 */
export async function restoreFiles(
  repository: Repository,
  present: Point,
  target: Point,
): Promise<Record<'left' | 'gone', string[]>> {
  const isUnsaved = coverage([present, target].flatMap(({ skipped, withheld }) => [...skipped, ...withheld]));
  const [wasIgnored, wasNested] = [coverage(ignoredAt(target)), coverage(target.nested)];
  const changes = await differences(repository, present, target);
  const restored = new Set(changes.map(({ name }) => name));
  // The trees do not show where two files differ only in what a filter drops.
  for (const [name] of present.exact) if (!restored.has(name)) changes.push({ name, change: 'M' });
  const writes = changes.filter(({ change }) => change !== 'D');
  const neededFolders = new Set(writes.flatMap(({ name }) => foldersOf(name)));
  const [left, written]: [string[], string[]] = [[], []];
  for (const { name } of changes.filter(({ change }) => change === 'D')) {
    if (isUnsaved(name) || wasNested(name)) left.push(name);
    else if (!wasIgnored(name)) await remove(repository, name, neededFolders);
  }
  const found = await statsOf(
    repository,
    writes.map(({ name }) => name),
  );
  for (const [index, { name, change }] of writes.entries()) {
    if (isUnsaved(name) || (change === 'A' && (await isBlocked(repository, name)))) left.push(name);
    // Any other is outside a sparse checkout.
    else if (change === 'A' || found[index]) written.push(name);
  }
  await checkOut(repository, target.tree, written);
  const isLeft = coverage(left);
  const isRestored = ([name]: [string, unknown]) => !isLeft(name) && !isUnsaved(name);
  for (const exact of target.exact.filter(isRestored)) await writeExact(repository, exact);
  const modes = target.modes.filter(isRestored);
  for (const [index, stats] of (
    await statsOf(
      repository,
      modes.map(([name]) => name),
    )
  ).entries()) {
    const [name = '', mode = 0] = modes[index] ?? [];
    if (stats && !stats.isSymbolicLink()) await chmod(pathOf(repository, name), mode);
  }

  const unheld = [...ignoredAt(target), ...target.skipped, ...target.nested];
  const stats = await statsOf(repository, unheld);
  const gone = new Set(unheld.filter((_, index) => !stats[index]));
  const neverSaved = ignoredAt(present).filter((name) => !wasIgnored(name) && !restored.has(name));
  const others = new Set([...left, ...present.skipped, ...target.skipped, ...neverSaved]);
  return { left: [...others].filter((name) => !gone.has(name)), gone: [...gone] };
}
