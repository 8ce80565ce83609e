/** What the user has installed, by their own PATH. */

import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { findExecutable } from '@aiq/os/files';
import { PROVIDERS, type Provider } from '../vendors.ts';

/** A shim is a few lines of sh. The CLIs themselves are far larger and need not be read. */
const SHIM_MAX_BYTES = 8192;

const isShim = (path: string) => statSync(path).size <= SHIM_MAX_BYTES && readFileSync(path, 'utf8').includes('AIQ_');

export interface Installed {
  providers: Provider[];
  missingTools: string[];
  /** The user's PATH without aiq's shims, which belong to the user's own accounts. */
  dirs: string[];
}

export function findInstalled(env: NodeJS.ProcessEnv): Installed {
  const find = (command: string, dirs: string[]) => dirs.flatMap((PATH) => findExecutable(command, { PATH }) ?? []);
  const all = (env.PATH ?? '').split(':').filter(isAbsolute);
  const shims = PROVIDERS.flatMap((provider) => find(provider, all)).filter(isShim);
  const dirs = all.filter((dir) => !shims.some((shim) => dirname(shim) === dir.replace(/\/+$/, '')));
  return {
    providers: PROVIDERS.filter((provider) => find(provider, dirs).length > 0),
    missingTools: ['tmux', 'git'].filter((tool) => find(tool, dirs).length === 0),
    dirs,
  };
}
