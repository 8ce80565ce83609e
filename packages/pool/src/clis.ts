/** Finds the vendors' own executables, and aims them at an account. */
import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { refusal, type UserError } from '@aiq/core/errors';
import { profileOf } from '@aiq/providers/profiles';
import type { Cli, Env, Home, Models } from '@aiq/providers/provider';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';
import type { Config } from '@aiq/store/config';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { expandHome, type Paths } from '@aiq/store/paths';
import { readStart } from '@aiq/store/text-file';
import type { Pool } from './pool.ts';

/** The second line of every shim, by which no shim is ever taken for the real CLI. */
export const SHIM_MARK = '# aiq shim';

function isRealExecutable(path: string): boolean {
  try {
    if (!existsSync(path)) return false;
    accessSync(path, constants.X_OK);
    return !readStart(path, 64).includes(SHIM_MARK);
  } catch {
    // Not executable, or a folder.
    return false;
  }
}

/**
 * The first executable of that name on `env`'s PATH that is not a shim. A name with a slash is a path.
 * The `which` library would cost every launch 2 ms.
 */
export function findExecutable(name: string, env: Env): string | undefined {
  const dirs = name.includes('/') ? [''] : (env.PATH?.split(delimiter) ?? []);
  return dirs.map((dir) => resolve(dir, name)).find(isRealExecutable);
}

/** The provider's CLI as configured, else on PATH. It needs no database. */
export function installedBinary(config: Config | null, provider: string, env: Env): string | undefined {
  const name = config?.providers[provider]?.binary || provider;
  return findExecutable(name.includes('/') ? expandHome(name, env) : name, env);
}

/** The provider's CLI: as configured, else on PATH, else where it last was, since a service's PATH is bare. */
export function findBinary(pool: Pool, provider: string, env: Env): string | undefined {
  const found = installedBinary(pool.config, provider, env);
  if (pool.config.providers[provider]?.binary) return found;
  const key = `binary:${provider}`;
  const last = readMeta<string>(pool.db, key);
  if (found && found !== last) writeMeta(pool.db, key, found);
  return found ?? (last && findExecutable(last, env));
}

export function requireBinary(pool: Pool, provider: string, env: Env): string {
  const binary = findBinary(pool, provider, env);
  if (binary) return binary;
  throw noBinary(pool.config, pool.paths, provider);
}

export function noBinary(config: Config | null, paths: Paths, provider: string): UserError {
  const { label, install } = profileOf(provider);
  const configured = config?.providers[provider]?.binary;
  const problem = configured
    ? `providers.${provider}.binary in ${paths.config} is "${configured}", which is not an executable.`
    : `${label} is not installed, or \`${provider}\` is not on PATH. Install it with \`${install}\`.`;
  return refusal('no-binary', problem);
}

export function cliFor(pool: Pool, { provider, home }: Pick<AccountRecord, 'provider' | 'home'>, env: Env): Cli {
  const profile = profileOf(provider);
  const binary = requireBinary(pool, provider, env);
  profile.linkHome(home);
  return { binary, home, env: profile.environment(home, env) };
}

export const modelsFor = ({ config }: Pool, { provider, models }: AccountRecord): Models => ({
  overrides: config.providers[provider]?.models ?? {},
  offered: models,
});

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** The user's own home for a provider, also when aiq is run by an agent that is on one of its accounts. */
export function ordinaryHome({ db }: Pool, provider: string, env: Env): Home {
  const profile = profileOf(provider);
  const named = profile.ordinaryHome(env);
  const inside = listAccounts(db).find(
    ({ home }) => home.dir !== home.shared && realPath(home.dir) === realPath(named.dir),
  );
  if (!inside) return named;
  const usual = profile.ordinaryHome(profile.outside(env));
  return usual.dir === inside.home.shared
    ? usual
    : { dir: inside.home.shared, shared: inside.home.shared, implicit: false };
}
