/** Paths for what runs after an upgrade or a reboot: the launcher, the service and saved environments. */
import { existsSync, readlinkSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';

/** fnm gives each shell a link of its own to a version of Node, in a folder that a reboot or a logout clears. */
const FNM_LINK = /^(.*\/fnm_multishell(?:s\/|_)[^/]+)(\/.*)?$/;

/** This Node. `brew upgrade` deletes a version's folder in the Cellar, and turns the formula's link to the next. */
export function lastingNode(node = process.execPath): string {
  const linked = node.replace(/\/Cellar\/([^/]+)\/[^/]+\/bin\/node$/, '/opt/$1/bin/node');
  return linked !== node && existsSync(linked) ? linked : node;
}

/** The same place as `path`, by a way that does not lead through one of fnm's links. */
export function lastingPath(path: string): string {
  const [, link, rest = ''] = FNM_LINK.exec(path) ?? [];
  try {
    return link ? resolve(dirname(link), readlinkSync(link)) + rest : path;
  } catch {
    return path;
  }
}

/** A PATH in which each of fnm's links is followed by its target. The link stays, since `fnm use` works through it. */
export function lastingSearchPath(search: string): string {
  return search
    .split(delimiter)
    .flatMap((dir, index, dirs) => {
      const target = lastingPath(dir);
      return target === dir || target === dirs[index + 1] ? [dir] : [dir, target];
    })
    .join(delimiter);
}
