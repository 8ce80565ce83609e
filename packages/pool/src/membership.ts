/** Accounts join and leave the pool here. Signing in is the vendor's own command, and not done here. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { refusal, UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import type { Home } from '@aiq/providers/cli';
import { profileOf } from '@aiq/providers/profiles';
import { type AccountRecord, findAccount, listAccounts, saveAccount, updateAccount } from '@aiq/store/accounts';
import { ordinaryHome, requireBinary } from './clis.ts';
import { reapLeases } from './leases.ts';
import { type Pool, type PoolAccount, requireAccount } from './pool.ts';

export function checkAccountName(name: string): void {
  if (/^[A-Za-z0-9][\w.@+-]{0,63}$/.test(name)) return;
  throw refusal(
    'bad-flags',
    `"${name}" cannot name an account. Use up to 64 letters, digits and . _ - @ +, starting with a letter or digit.`,
  );
}

/** Folders on macOS ignore letter case, so two names that differ only in it would share a login. */
export function requireFreeId({ db }: Pool, id: string, except?: string): void {
  const taken = listAccounts(db).find((other) => other.id !== except && other.id.toLowerCase() === id.toLowerCase());
  if (!taken) return;
  const advice = except ? 'Choose another name.' : `\`aiq account login ${taken.id}\` signs it in again.`;
  throw new UserError(`${taken.id} exists already. ${advice}`);
}

/** The account, if nothing runs on it. Call it in the transaction that relies on that. */
export function requireUnused(pool: Pool, id: string, advice: string): PoolAccount {
  reapLeases(pool);
  const account = requireAccount(pool, id);
  if (Object.values(account.leases).every((leases) => leases === 0)) return account;
  throw new UserError(`An agent is running on ${id}. ${advice}`);
}

/** A renamed account keeps its home, so the usual folder of a name may be taken. No name holds a `~`. */
function ownHome({ db, paths }: Pool, id: string): string {
  const key = (dir: string) => realPath(dir).toLowerCase();
  const taken = listAccounts(db).flatMap(({ home }) => [home.dir.toLowerCase(), key(home.dir)]);
  for (let n = 1; ; n++) {
    const dir = join(paths.data, n === 1 ? id : `${id}~${n}`);
    if (!taken.includes(key(dir))) return dir;
  }
}

export type HomeChoice = { kind: 'own' } | { kind: 'current' } | { kind: 'dir'; dir: string };

function chooseHome(pool: Pool, id: string, choice: HomeChoice, ordinary: Home, usual: Home): Home {
  const dir = choice.kind === 'dir' ? choice.dir : ownHome(pool, id);
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false)
    throw refusal('bad-flags', `${dir} is not a folder, so it cannot be an account's home.`);
  if (choice.kind === 'current') return ordinary;
  // The CLI's usual folder is the user's own even while a variable names another, and gets no links.
  return (
    [ordinary, usual].find((home) => realPath(home.dir) === realPath(dir)) ?? {
      dir,
      shared: ordinary.dir,
      implicit: false,
    }
  );
}

export function addAccount(pool: Pool, provider: string, name: string, choice: HomeChoice, env: Env): AccountRecord {
  checkAccountName(name);
  requireBinary(pool, provider, env);
  const id = `${provider}/${name}`;
  return pool.db.transaction(() => {
    requireFreeId(pool, id);
    const profile = profileOf(provider);
    const usual = profile.ordinaryHome(profile.outside(env));
    const home = chooseHome(pool, id, choice, ordinaryHome(pool, provider, env), usual);
    const housemate = listAccounts(pool.db).find((other) => realPath(other.home.dir) === realPath(home.dir));
    if (housemate) {
      const advice =
        housemate.provider === provider
          ? ` To call it ${name}, run \`aiq account rename ${housemate.id} ${name}\`.`
          : '';
      throw new UserError(`That login is added already: ${home.dir} is the home of ${housemate.id}.${advice}`);
    }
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
      billingAt: 0,
      quota: 'plan',
      paidModels: [],
      loginStamp: null,
      tiers: null,
      models: null,
      bench: null,
      problem: null,
      polledAt: null,
      pollFailures: 0,
    };
    profile.linkHome(home);
    saveAccount(pool.db, account);
    return account;
  });
}

/** Gives the id of the account that `name` stands for. */
export function setEnabled(pool: Pool, name: string, enabled: boolean): string {
  const { id } = requireAccount(pool, name);
  updateAccount(pool.db, id, () => ({ enabled }));
  return id;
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
