import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isCheckout } from '@aiq/providers/checkout';
import type { Env } from '@aiq/providers/provider';
import type { Config } from '@aiq/store/config';
import { expandHome } from '@aiq/store/paths';
import { realPath } from './clis.ts';

/** The git checkout around `cwd`, else `cwd`. */
export function workspaceOf(cwd: string): string {
  const start = realPath(cwd);
  for (let dir = start; ; dir = dirname(dir)) {
    if (isCheckout(dir)) return dir;
    if (dir === dirname(dir)) return start;
  }
}

/** The repository that a linked worktree belongs to. It holds the same code, wherever it is. */
function repositoryOf(workspace: string): string | undefined {
  const link = join(workspace, '.git');
  if (!existsSync(link) || !statSync(link).isFile()) return undefined;
  const target = /^gitdir: (.+)$/m.exec(readFileSync(link, 'utf8'))?.[1];
  return target && realPath(resolve(workspace, target));
}

/** macOS has two spellings for each accented name. */
const within = (path: string, folder: string): boolean =>
  `${path}/`.normalize().startsWith(join(folder, '/').normalize());

const inAll = (lists: string[][]): string[] | null =>
  lists.length === 0 ? null : lists.reduce((common, list) => common.filter((id) => list.includes(id)));

/** The only accounts that may see a workspace, or null for all. Every rule that covers any of its code must agree. */
export function allowedAccounts({ workspaces }: Config, workspace: string, env: Env): string[] | null {
  const rules = Object.entries(workspaces);
  if (rules.length === 0) return null;
  const repository = repositoryOf(workspace);
  const lists = rules.flatMap(([name, { accounts }]) => {
    const folder = realPath(expandHome(name, env));
    const covers = within(workspace, folder) || (repository !== undefined && within(repository, folder));
    return covers || (isCheckout(workspace) && within(folder, workspace)) ? [accounts] : [];
  });
  return inAll(lists);
}

/** As `allowedAccounts`, for an agent that starts in `cwd` and is given `folders` too, as the user typed them. */
export function allowedAcross(config: Config, cwd: string, folders: string[], env: Env): string[] | null {
  if (Object.keys(config.workspaces).length === 0) return null;
  const dirs = folders.map((dir) => (dir.startsWith('~') ? expandHome(dir, env) : resolve(cwd, dir)));
  const lists = [cwd, ...dirs].map((dir) => allowedAccounts(config, workspaceOf(dir), env));
  return inAll(lists.filter((list) => list !== null));
}
