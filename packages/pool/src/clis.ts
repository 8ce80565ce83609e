/** Finds the vendors' own executables, and aims them at an account. */
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { refusal } from '@aiq/core/errors';
import { profileOf } from '@aiq/providers/profiles';
import type { Cli, Env, Home, Models } from '@aiq/providers/provider';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { expandHome } from '@aiq/store/paths';
import { readStart } from '@aiq/store/text-file';
import which from 'which';
import type { Pool } from './pool.ts';

/** The second line of every shim, by which no shim is ever taken for the real CLI. */
export const SHIM_MARK = '# aiq shim';

const isShim = (path: string): boolean => readStart(path, 64).includes(SHIM_MARK);

/** The first executable of that name on `env`'s PATH that is not a shim. A name with a slash is a path. */
export function findExecutable(name: string, env: Env): string | undefined {
  const found = which.sync(name, { path: env.PATH ?? '', all: true, nothrow: true })?.find((path) => !isShim(path));
  return found && resolve(found);
}

/** The provider's CLI: as configured, else on PATH, else where it last was, since a service's PATH is bare. */
export function findBinary(pool: Pool, provider: string, env: Env): string | undefined {
  const configured = pool.config.providers[provider]?.binary;
  if (configured) return findExecutable(configured.includes('/') ? expandHome(configured, env) : configured, env);
  const key = `binary:${provider}`;
  const last = readMeta<string>(pool.db, key);
  const found = findExecutable(provider, env);
  if (found && found !== last) writeMeta(pool.db, key, found);
  return found ?? (last && findExecutable(last, env));
}

export function requireBinary(pool: Pool, provider: string, env: Env): string {
  const binary = findBinary(pool, provider, env);
  if (binary) return binary;
  const { label, install } = profileOf(provider);
  const configured = pool.config.providers[provider]?.binary;
  const problem = configured
    ? `providers.${provider}.binary in ${pool.paths.config} is "${configured}", which is not an executable.`
    : `${label} is not installed, or \`${provider}\` is not on PATH. Install it with \`${install}\`.`;
  throw refusal('no-binary', problem);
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
