/** On Linux a vendor's sandbox puts an empty file in place of each missing one that it guards, while a command runs. */

import type { Stats } from 'node:fs';

/** What a vendor's sandbox keeps from being written in a command's folder, whatever it is told. */
export const ALWAYS_GUARDED = `.bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode
  .zprofile .zshrc`.split(/\s+/);

/** Such a file is no part of the agent's work. */
export const isPlaceholder = (name: string, stats: Stats | null | undefined): boolean =>
  Boolean(stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0) &&
  (/(^|\/)\.claude\//.test(name) || ALWAYS_GUARDED.includes(name.slice(name.lastIndexOf('/') + 1)));
