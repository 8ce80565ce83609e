/** Finds the vendors' own executables, and aims them at an account. */

import { refusal, type UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { expandHome } from '@aiq/os/env';
import { findExecutable, realPath } from '@aiq/os/files';
import { lastingPath } from '@aiq/os/lasting-paths';
import { readRange } from '@aiq/os/tail';
import type { Cli, Home, Models } from '@aiq/providers/cli';
import { profileOf } from '@aiq/providers/profiles';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';
import type { Config } from '@aiq/store/config';
import { readMeta, writeMeta } from '@aiq/store/meta';
import type { Paths } from '@aiq/store/paths';
import type { Pool } from './pool.ts';

/** The second line of every shim, by which no shim is ever taken for the real CLI. */
export const SHIM_MARK = '# aiq shim';

const isNoShim = (path: string): boolean => !readRange(path, 0, 64).includes(SHIM_MARK);

/** As `findExecutable`, but never one of aiq's shims. */
export const findProgram = (name: string, env: Env): string | undefined => findExecutable(name, env, isNoShim);

/** `found`, else where the program last was, since a service's PATH is bare. */
export function rememberProgram({ db }: Pool, name: string, found: string | undefined, env: Env): string | undefined {
  const last = readMeta(db, `binary:${name}`);
  if (found && lastingPath(found) !== last) writeMeta(db, `binary:${name}`, lastingPath(found));
  return found ?? (last && findProgram(last, env));
}

/** The provider's CLI as configured, else on PATH. It needs no database. */
export function installedBinary(config: Config | null, provider: string, env: Env): string | undefined {
  const name = config?.providers[provider]?.binary || provider;
  return findProgram(name.includes('/') ? expandHome(name, env) : name, env);
}

/** The provider's CLI: as configured, else on PATH, else where it last was. */
export function findBinary(pool: Pool, provider: string, env: Env): string | undefined {
  const found = installedBinary(pool.config, provider, env);
  return pool.config.providers[provider]?.binary ? found : rememberProgram(pool, provider, found, env);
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

/** The provider's other homes, the ordinary one first: where the user may have given consent. */
export function siblingHomes(pool: Pool, { provider, home }: AccountRecord, env: Env): Home[] {
  const others = listAccounts(pool.db).flatMap((other) => (other.provider === provider ? [other.home] : []));
  const homes = [ordinaryHome(pool, provider, env), ...others].filter(({ dir }) => dir !== home.dir);
  return [...new Map(homes.map((sibling) => [sibling.dir, sibling])).values()];
}
