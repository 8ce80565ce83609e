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
import { realPath, replaceFile } from '@aiq/os/files';
import type { Home } from './cli.ts';
import { readRecord } from './records.ts';

/** The names in an account's home that are links into the user's ordinary home. */
export interface SharedEntries {
  dirs: string[];
  files: string[];
}

/** The targets of the links that aiq made in a home, by name. Any other link there is the user's. */
const LINKS_RECORD = '.aiq-links.json';

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const listing = (dir: string) => new Map(readdirSync(dir, { withFileTypes: true }).map((entry) => [entry.name, entry]));
const isOrdinary = (home: Home): boolean => realPath(home.dir) === realPath(home.shared);

function targetOf(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

function holdsData(path: string): boolean {
  const entry = entryAt(path);
  if (!entry || entry.isSymbolicLink()) return false;
  return !entry.isDirectory() || readdirSync(path).length > 0;
}

/**
 * Returns false, and changes nothing, where `path` holds or leads to something other than `target`.
 * `made` is where aiq last pointed it.
 */
function link(path: string, entry: Dirent | undefined, target: string, made: unknown): boolean {
  if (entry?.isSymbolicLink()) {
    const current = readlinkSync(path);
    if (current === target) return true;
    if (current !== made && existsSync(path) && realPath(path) !== target) return false;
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
 * Creates `home.dir`, links `entries` into `home.shared`, and removes aiq's links to what is no longer among them.
 * Returns the names that hold something of their own.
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
  const record = `${home.dir}/${LINKS_RECORD}`;
  const made = new Map(Object.entries(readRecord(record)));
  const names = [...entries.dirs, ...entries.files];
  for (const [name, target] of made) {
    const path = `${home.dir}/${name}`;
    // Another launch may be removing the same link.
    if (!names.includes(name) && ours.get(name)?.isSymbolicLink() && targetOf(path) === target)
      rmSync(path, { force: true });
  }
  const links = new Map<string, string>();
  for (const name of names) {
    const target = theirs.get(name)?.isSymbolicLink() ? realPath(`${shared}/${name}`) : `${shared}/${name}`;
    if (link(`${home.dir}/${name}`, ours.get(name), target, made.get(name))) links.set(name, target);
  }
  if (links.size !== made.size || [...links].some(([name, target]) => made.get(name) !== target))
    replaceFile(record, JSON.stringify(Object.fromEntries(links)));
  return names.filter((name) => !links.has(name));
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
