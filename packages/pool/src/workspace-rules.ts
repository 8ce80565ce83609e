import { join, resolve } from 'node:path';
import { isCheckout, isLinkedWorktree, linkedGitDir } from '@aiq/os/checkout';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import type { Config } from '@aiq/store/config';
import { workspaceOf } from '@aiq/workspace/locate';

/** macOS has two spellings for each accented name. */
const within = (path: string, folder: string): boolean =>
  `${path}/`.normalize().startsWith(join(folder, '/').normalize());

const inAll = (lists: string[][]): string[] | null =>
  lists.length === 0 ? null : lists.reduce((common, list) => common.filter((id) => list.includes(id)));

/** The only accounts that may see a workspace, or null for all. Every rule that covers any of its code must agree. */
export function allowedAccounts({ workspaces }: Config, workspace: string, env: Env): string[] | null {
  const rules = Object.entries(workspaces);
  if (rules.length === 0) return null;
  // A linked worktree holds the same code as its repository, wherever it is.
  const repository = linkedGitDir(workspace);
  const checkout = repository && isLinkedWorktree(workspace) ? realPath(join(repository, '../../..')) : workspace;
  const lists = rules.flatMap(([name, { accounts }]) => {
    const folder = realPath(expandHome(name, env));
    const covers = within(workspace, folder) || (repository !== undefined && within(realPath(repository), folder));
    return covers || (isCheckout(workspace) && [workspace, checkout].some((root) => within(folder, root)))
      ? [accounts]
      : [];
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
