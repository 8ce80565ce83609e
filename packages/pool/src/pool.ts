import type { Account } from '@aiq/core/account';
import { refusal } from '@aiq/core/errors';
import type { Policy } from '@aiq/core/policy';
import type { Env } from '@aiq/os/env';
import { PROFILES } from '@aiq/providers/profiles';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';
import { type Config, loadConfig, policyOf, settingsOf } from '@aiq/store/config';
import { type Db, openDatabase } from '@aiq/store/database';
import { listLeases } from '@aiq/store/leases';
import { type Paths, pathsFor } from '@aiq/store/paths';

export interface Settings {
  config: Config;
  policy: Policy;
  warnings: string[];
}

/** One data folder, opened. */
export interface Pool extends Settings {
  paths: Paths;
  db: Db;
  env: Env;
}

export type PoolAccount = AccountRecord & Account;

export function loadSettings(file: string): Settings {
  const { config, warnings } = loadConfig(file);
  const known = PROFILES.map(({ name }) => name);
  const named = {
    'long.fallback': config.long.fallback,
    'auto.providers': config.auto.providers,
    providers: Object.keys(config.providers),
    accounts: Object.keys(config.accounts).map((id) => id.split('/')[0] ?? ''),
  };
  for (const [key, names] of Object.entries(named)) {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw refusal('bad-config', `In ${file}, ${key} names "${unknown}". The providers are ${known.join(', ')}.`);
  }
  return { config, warnings, policy: policyOf(config) };
}

export function openPool(env: Env): Pool {
  const paths = pathsFor(env);
  return { ...loadSettings(paths.config), paths, env, db: openDatabase(paths) };
}

/** Every account with its settings and its leases. Those of dead processes count until they are reaped. */
export function poolAccounts({ db, config }: Pool): PoolAccount[] {
  const accounts = listAccounts(db).map((record) => ({
    ...record,
    ...settingsOf(config, record.id),
    leases: { session: 0, interactive: 0, worker: 0 },
  }));
  const byId = new Map(accounts.map((account) => [account.id, account.leases]));
  for (const { account, kind } of listLeases(db)) {
    const leases = byId.get(account);
    if (leases) leases[kind]++;
  }
  return accounts;
}

export const enabledAccounts = (pool: Pool): PoolAccount[] => poolAccounts(pool).filter(({ enabled }) => enabled);

/** The account that a user means by an id, or by a name that only one account of `providers` has. */
export function requireAccount(pool: Pool, name: string, providers?: string[]): PoolAccount {
  const accounts = poolAccounts(pool).filter(({ provider }) => !providers || providers.includes(provider));
  const id = name.replace(/^[^/]+\//, (provider) => provider.toLowerCase());
  const [found, other] = accounts.filter((account) => account.id === id || account.name === name);
  if (found && other)
    throw refusal('bad-flags', `Both ${found.id} and ${other.id} are named "${name}". Give the whole id.`);
  if (found) return found;
  const known =
    accounts.length > 0
      ? `There are: ${accounts.map((account) => account.id).join(', ')}.`
      : '`aiq account add` adds one.';
  throw refusal('account-not-found', `There is no account "${name}". ${known}`);
}

/** The providers and the custom tools. */
export const toolNames = ({ config }: Pool): string[] => [
  ...new Set([...PROFILES.map(({ name }) => name), ...Object.keys(config.tools)]),
];
