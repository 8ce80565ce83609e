/**
 * The package caches of sandboxed commands. They are apart from the user's own, since programs outside the sandbox run
 * what they find in those.
 */

import { existsSync, lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import { makePrivateDir } from '@aiq/store/paths';
import { cargoHome } from './hosts.ts';

const FOLDER_OF = {
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  PNPM_HOME: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOCACHE: 'go-build',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GRADLE_USER_HOME: 'gradle',
};

/** What Cargo reads from its home, which is also its cache. */
const CARGO_SETTINGS = ['config.toml', 'config', 'credentials.toml'];

/** Makes the folders. Commands may write to `writable`, and only read `root` itself. */
export function makeCaches(env: Env): { root: string; writable: string[]; env: Env } {
  const root = realPath(makePrivateDir(expandHome(`${env.XDG_CACHE_HOME || '~/.cache'}/aiq-sandbox`, env)));
  const packages = makePrivateDir(join(root, 'packages'));
  // A folder of its own, so that no command can put a link in its place for aiq to follow.
  const cargo = makePrivateDir(join(root, 'cargo'));
  for (const name of CARGO_SETTINGS) {
    const [own, link] = [join(cargoHome(env), name), join(cargo, name)];
    if (existsSync(own) && !lstatSync(link, { throwIfNoEntry: false })) symlinkSync(own, link);
  }
  const moved = Object.entries(FOLDER_OF).map(([name, folder]) => [name, join(packages, folder)]);
  return { root, writable: [packages, cargo], env: { ...Object.fromEntries(moved), CARGO_HOME: cargo } };
}
