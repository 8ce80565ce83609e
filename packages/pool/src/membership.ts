/** Accounts join and leave the pool here. Signing in is the vendor's own command, and not done here. */
import { join } from 'node:path';
import { refusal, UserError } from '@aiq/core/errors';
import { profileOf } from '@aiq/providers/profiles';
import type { Env, Home } from '@aiq/providers/provider';
import { type AccountRecord, findAccount, listAccounts, saveAccount } from '@aiq/store/accounts';
import { ordinaryHome, realPath, requireBinary } from './clis.ts';
import type { Pool } from './pool.ts';

export function checkAccountName(name: string): void {
  if (/^[A-Za-z0-9][\w.@+-]{0,63}$/.test(name)) return;
  throw refusal(
    'bad-flags',
    `"${name}" cannot name an account. Use up to 64 letters, digits and . _ - @ +, starting with a letter or digit.`,
  );
}

export type HomeChoice = { kind: 'own' } | { kind: 'current' } | { kind: 'dir'; dir: string };

function chooseHome(pool: Pool, id: string, choice: HomeChoice, ordinary: Home): Home {
  const dir = choice.kind === 'dir' ? choice.dir : join(pool.paths.data, id);
  const isOrdinary = choice.kind === 'current' || realPath(dir) === realPath(ordinary.dir);
  return isOrdinary ? ordinary : { dir, shared: ordinary.dir, implicit: false };
}

export function addAccount(pool: Pool, provider: string, name: string, choice: HomeChoice, env: Env): AccountRecord {
  checkAccountName(name);
  requireBinary(pool, provider, env);
  const id = `${provider}/${name}`;
  const home = chooseHome(pool, id, choice, ordinaryHome(pool, provider, env));
  return pool.db.transaction(() => {
    // Folders on macOS ignore letter case, so two such names would share a login.
    const namesake = listAccounts(pool.db).find((other) => other.id.toLowerCase() === id.toLowerCase());
    if (namesake)
      throw new UserError(`${namesake.id} exists already. \`aiq account login ${namesake.id}\` signs it in again.`);
    const housemate = listAccounts(pool.db).find((other) => realPath(other.home.dir) === realPath(home.dir));
    if (housemate) throw new UserError(`${home.dir} is already the home of ${housemate.id}.`);
    const account: AccountRecord = {
      id,
      provider,
      name,
      home,
      owned: choice.kind === 'own',
      enabled: true,
      login: 'unknown',
      identity: null,
      email: null,
      plan: null,
      windows: [],
      canBill: null,
      tiers: null,
      models: null,
      bench: null,
      problem: null,
      polledAt: null,
      pollFailures: 0,
    };
    profileOf(provider).linkHome(home);
    saveAccount(pool.db, account);
    return account;
  });
}

/** A provider with no account adopts the CLI's ordinary login. Returns that account if it did so now. */
export function adoptIfNone(pool: Pool, provider: string, env: Env): AccountRecord | undefined {
  const hasOne = () =>
    findAccount(pool.db, `${provider}/default`) ??
    listAccounts(pool.db).find((account) => account.provider === provider);
  if (hasOne()) return undefined;
  return pool.db.transaction(() =>
    hasOne() ? undefined : addAccount(pool, provider, 'default', { kind: 'current' }, env),
  );
}
