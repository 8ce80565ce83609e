import {
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { realPath } from '@aiq/os/files';
import type { Home } from './cli.ts';

/** The names in an account's home that are links into the user's ordinary home. */
export interface SharedEntries {
  dirs: string[];
  files: string[];
}

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const listing = (dir: string) => new Map(readdirSync(dir, { withFileTypes: true }).map((entry) => [entry.name, entry]));
const isOrdinary = (home: Home): boolean => realPath(home.dir) === realPath(home.shared);

function holdsData(path: string): boolean {
  const entry = entryAt(path);
  if (!entry || entry.isSymbolicLink()) return false;
  return !entry.isDirectory() || readdirSync(path).length > 0;
}

/** Returns false, and changes nothing, where `path` holds or leads to something other than `target`. */
function link(path: string, entry: Dirent | undefined, target: string): boolean {
  if (entry?.isSymbolicLink()) {
    if (readlinkSync(path) === target) return true;
    if (existsSync(path) && realPath(path) !== target) return false;
  } else if (entry) {
    // The ordinary home may itself link to this entry.
    if (realPath(path) === target) return true;
    if (holdsData(path)) return false;
    rmdirSync(path);
  }
  // A rename lets several launches link one home at once.
  const draft = `${path}.aiq-${process.pid}`;
  rmSync(draft, { force: true });
  symlinkSync(target, draft);
  renameSync(draft, path);
  return true;
}

/**
 * Creates `home.dir` and links `entries` into `home.shared`. Returns the names that hold something of their own.
 * Links go to resolved targets, so that a CLI that replaces a link's target spares the user's link into their dotfiles.
 * A shared file that does not exist yet is linked all the same, so that it is shared from its first write.
 */
export function linkEntries(home: Home, entries: SharedEntries): string[] {
  if (isOrdinary(home)) return [];
  for (const dir of [home.dir, home.shared]) if (!existsSync(dir)) mkdirSync(dir, { recursive: true, mode: 0o700 });
  const shared = realpathSync.native(home.shared);
  // Every launch passes here, and a listing is much quicker than a look at each name.
  const [theirs, ours] = [listing(shared), listing(home.dir)];
  for (const name of entries.dirs)
    if (!theirs.has(name)) mkdirSync(`${shared}/${name}`, { recursive: true, mode: 0o700 });
  return [...entries.dirs, ...entries.files].filter((name) => {
    const target = theirs.get(name)?.isSymbolicLink() ? realPath(`${shared}/${name}`) : `${shared}/${name}`;
    return !link(`${home.dir}/${name}`, ours.get(name), target);
  });
}

/** Throws if any of `linked`, which should be links, holds data that exists nowhere else. */
export function requireOnlyLinks(home: Home, linked: string[]): void {
  const own = isOrdinary(home) ? [] : linked.filter((name) => holdsData(join(home.dir, name)));
  if (own.length === 0) return;
  throw new UserError(
    `Cannot remove ${home.dir}: it has the only copy of ${own.join(', ')}. ` +
      `Move what you want to keep into ${home.shared}, delete the rest and try again.`,
  );
}

/**
 * Deletes a home that aiq made, without following any link. The links named in `keep` stay, for paths that the vendor
 * recorded through them. Deletes nothing if one of `keep` or `linked` holds data of its own.
 */
export function removeOverlay(home: Home, keep: string[], linked: string[] = []): void {
  if (isOrdinary(home) || !entryAt(home.dir)) return;
  if (entryAt(home.dir)?.isSymbolicLink()) {
    rmSync(home.dir);
    return;
  }
  requireOnlyLinks(home, [...new Set([...keep, ...linked])]);
  for (const entry of readdirSync(home.dir, { withFileTypes: true })) {
    if (!(entry.isSymbolicLink() && keep.includes(entry.name))) rmSync(join(home.dir, entry.name), { recursive: true });
  }
  if (readdirSync(home.dir).length === 0) rmdirSync(home.dir);
}
