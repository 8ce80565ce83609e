/** Which of git's files an agent must be able to write, and which decide what git runs. */

import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { linkedGitDir } from '@aiq/os/checkout';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import { runTool } from '@aiq/os/tool';

export interface GitFiles {
  /** The folders that a commit writes to. */
  storage: string[];
  /** Hooks, config, what leads git to them, and the state of the user's main checkout. */
  settings: string[];
  /** Those of `settings` that git would heed if an agent made them. */
  heeded: { folders: string[]; files: string[] };
  /** The user's own list of files to ignore in every repository. */
  excludes: string;
}

const LONGEST_PATH = 4096;

const isGitDir = (dir: string): boolean => existsSync(join(dir, 'HEAD'));

/** The git folders of submodules, whose names may have slashes. */
function modulesIn(dir: string): string[] {
  if (!lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  if (isGitDir(dir)) return [dir, ...modulesIn(join(dir, 'modules'))];
  return readdirSync(dir).flatMap((name) => modulesIn(join(dir, name)));
}

const settingsIn = (gitDir: string): string[] =>
  [gitDir, ...modulesIn(join(gitDir, 'modules'))].flatMap((dir) => [
    join(dir, 'hooks'),
    join(dir, 'config'),
    join(dir, 'config.worktree'),
  ]);

/** An agent can write a `.git` file into a plain folder, so such a file counts only if its repository names it too. */
function layoutOf(workspace: string, worktreeSetting: string | undefined): Pick<GitFiles, 'storage' | 'settings'> {
  const link = join(workspace, '.git');
  if (lstatSync(link, { throwIfNoEntry: false })?.isDirectory()) return { storage: [link], settings: settingsIn(link) };
  const named = linkedGitDir(workspace);
  // A repository that the agent made here would have the agent's config, and aiq's own git would obey it.
  if (!named) return { storage: [], settings: [link] };
  const gitDir = realPath(named);
  const common = dirname(dirname(gitDir));
  const backLink = String(readRange(join(gitDir, 'gitdir'), 0, LONGEST_PATH)).trim();
  if (basename(dirname(gitDir)) === 'worktrees' && isGitDir(common) && realPath(resolve(gitDir, backLink)) === link) {
    const own = ['commondir', 'gitdir', 'config.worktree'].map((name) => join(gitDir, name));
    const main = ['HEAD', 'index'].map((name) => join(common, name)).filter((path) => existsSync(path));
    return { storage: [common, gitDir], settings: [link, ...own, ...main, ...settingsIn(common)] };
  }
  const isSubmodule = worktreeSetting !== undefined && realPath(resolve(gitDir, worktreeSetting)) === workspace;
  return isSubmodule
    ? { storage: [gitDir], settings: [link, ...settingsIn(gitDir)] }
    : { storage: [], settings: [link] };
}

export async function gitFilesOf(workspace: string, env: Env): Promise<GitFiles> {
  const { stdout } = await runTool(['git', '-C', workspace, 'config', '--list', '--show-origin', '-z'], env);
  const entries = [...stdout.matchAll(/file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)];
  const setting = (name: string) => entries.findLast(([, , key]) => key === name)?.[3];
  const place = (path: string) => (path.startsWith('~/') ? expandHome(path, env) : resolve(workspace, path));
  const { storage, settings } = layoutOf(workspace, setting('core.worktree'));
  const placed = (paths: (string | undefined)[]) => paths.flatMap((path) => (path ? place(path) : []));
  const hooksPath = placed([setting('core.hookspath')]);
  const named = [...placed(entries.map(([, file]) => file)), ...hooksPath];
  const called = (name: string) => settings.filter((path) => basename(path) === name);
  const heeded = {
    folders: [...called('.git'), ...called('hooks'), ...hooksPath],
    files: setting('extensions.worktreeconfig') === undefined ? [] : called('config.worktree'),
  };
  const excludes = setting('core.excludesfile') ?? `${env.XDG_CONFIG_HOME || '~/.config'}/git/ignore`;
  return { storage, settings: [...settings, ...named], heeded, excludes: place(excludes) };
}
