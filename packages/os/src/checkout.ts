import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { statOf } from './files.ts';

/** A sandbox can leave an empty `.git` behind, which is no repository to git or to Codex. */
export const isCheckout = (dir: string): boolean =>
  existsSync(join(dir, '.git')) && (existsSync(join(dir, '.git/HEAD')) || statSync(join(dir, '.git')).isFile());

/** Where the `.git` file of a linked worktree or a submodule leads. Undefined where `.git` is no such file. */
export function linkedGitDir(checkout: string): string | undefined {
  const link = join(checkout, '.git');
  const target = statOf(link)?.isFile() ? /^gitdir: *(.+)$/m.exec(readFileSync(link, 'utf8'))?.[1] : undefined;
  return target && resolve(checkout, target);
}

/** A submodule has a `.git` file too, but is part of the tree around it. */
export const isLinkedWorktree = (folder: string): boolean => /\/worktrees\/[^/]+$/.test(linkedGitDir(folder) ?? '');
