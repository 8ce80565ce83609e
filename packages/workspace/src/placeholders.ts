/** On Linux a vendor's sandbox puts an empty file in place of each missing one that it guards, while a command runs. */

import type { Stats } from 'node:fs';
import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isLinkedWorktree, linkedGitDir } from '@aiq/os/checkout';

/** What a vendor's sandbox keeps from being written in a command's folder, whatever it is told. */
export const ALWAYS_GUARDED = `.bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode
  .zprofile .zshrc`.split(/\s+/);

/** Folders that are made, empty, so that they can be guarded. */
export const GUARDED_FOLDERS = ['.claude', '.codex', '.agents', '.aws'];

const isEmptyAndLocked = (stats: Stats | null | undefined): boolean =>
  Boolean(stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0);

/** Such a file is no part of the agent's work. */
export const isPlaceholder = (name: string, stats: Stats | null | undefined): boolean =>
  isEmptyAndLocked(stats) &&
  (/(^|\/)\.claude\//.test(name) || ALWAYS_GUARDED.includes(name.slice(name.lastIndexOf('/') + 1)));

/** Removes a placeholder, or a folder that holds nothing else. Returns whether nothing is there now. */
function sweep(path: string, depth: number): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (isEmptyAndLocked(stats)) rmSync(path);
  else if (
    stats?.isDirectory() &&
    depth > 0 &&
    readdirSync(path).filter((name) => !sweep(join(path, name), depth - 1)).length === 0
  )
    rmdirSync(path);
  else return !stats;
  return true;
}

/** Removes what a sandbox has left in a folder, as it does when its command is killed. No confined command may run there. */
export function sweepPlaceholders(folder: string): void {
  const linked = linkedGitDir(folder);
  const gitFolder = linked ? join(linked, isLinkedWorktree(folder) ? '../..' : '.') : join(folder, '.git');
  const isFake = !linked && !lstatSync(join(gitFolder, 'HEAD'), { throwIfNoEntry: false })?.size;
  const places: [string, number][] = [
    ...ALWAYS_GUARDED.map((name): [string, number] => [join(folder, name), 0]),
    ...GUARDED_FOLDERS.map((name): [string, number] => [join(folder, name), 2]),
    isFake ? [gitFolder, 3] : [join(gitFolder, 'config.lock'), 0],
  ];
  for (const [path, depth] of places) {
    try {
      sweep(path, depth);
    } catch {
      // What cannot be removed does not hold up the work.
    }
  }
}
