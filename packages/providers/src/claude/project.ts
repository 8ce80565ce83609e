import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { linkedGitDir } from '@aiq/os/checkout';

/** How the CLI sees a working directory. */
export interface Project {
  cwd: string;
  /** The key of its state and memory: the repository's main checkout, or else the folder itself. */
  root: string;
  /** The folders whose trust covers it, nearest first. Trust does not reach into a repository from above. */
  trustedBy: string[];
}

function mainCheckout(checkout: string): string {
  const git = join(checkout, '.git');
  const gitDir = linkedGitDir(checkout);
  if (!gitDir) return checkout;
  const common = dirname(dirname(gitDir));
  const isWorktree = basename(dirname(gitDir)) === 'worktrees' && basename(common) === '.git';
  // A folder can claim any repository, so the repository has to name it too.
  const backLink = join(gitDir, 'gitdir');
  const named = isWorktree && existsSync(backLink) && resolve(gitDir, readFileSync(backLink, 'utf8').trim()) === git;
  return named ? dirname(common) : checkout;
}

export function projectAt(folder: string): Project {
  const cwd = realpathSync.native(folder);
  const trustedBy: string[] = [];
  for (let dir = cwd; !trustedBy.includes(dir); dir = dirname(dir)) {
    trustedBy.push(dir);
    if (existsSync(join(dir, '.git'))) {
      const root = mainCheckout(dir);
      return { cwd, root, trustedBy: [...new Set([...trustedBy, root])] };
    }
  }
  return { cwd, root: cwd, trustedBy };
}

/** The CLI cuts a folder's name here and adds a hash of the path. */
const MAX_NAME = 200;

/** The name of the folder under projects/ that holds the data of `path`. */
export function projectFolder(path: string): string {
  const name = path.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_NAME) return name;
  const hash = path.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_NAME)}-${Math.abs(hash).toString(36)}`;
}
