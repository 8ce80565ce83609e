import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@aiq/core/errors';
import type { Env, Probe } from '@aiq/providers/provider';
import { providerOf } from '@aiq/providers/registry';
import { findAccount } from '@aiq/store/accounts';
import { readMeta, writeMeta } from '@aiq/store/meta';
import pLimit from 'p-limit';
import { cliFor } from './clis.ts';
import type { Pool } from './pool.ts';
import { identify, isAlive, type ProcessId } from './process-identity.ts';
import { recordProbe } from './readings.ts';

/** Each call is a vendor CLI of 100 to 200 MB. */
const atMostFour = pLimit(4);
const TURN_POLL_MS = 25;

/** Runs a short-lived CLI call while no other aiq process runs one on that account: two could race a single-use token. */
export function withAccount<T>({ db }: Pool, id: string, work: () => Promise<T>): Promise<T> {
  const key = `busy:${id}`;
  const claim = () =>
    db.transaction(() => {
      const holder = readMeta<ProcessId>(db, key);
      if (holder && isAlive(holder) && (holder.pid !== process.pid || mine.has(key))) return false;
      writeMeta(db, key, identify(process.pid));
      return true;
    });
  return atMostFour(async () => {
    while (!claim()) await sleep(TURN_POLL_MS);
    mine.add(key);
    try {
      return await work();
    } finally {
      mine.delete(key);
      writeMeta(db, key, undefined);
    }
  });
}

/** The claims that this process really holds. One that a full disk kept it from deleting is not among them. */
const mine = new Set<string>();

/** Asks the vendor's CLI about an account, unless a poll that began after `unlessSince` already has. */
export async function pollAccount(pool: Pool, id: string, env: Env, unlessSince = Date.now()): Promise<void> {
  const isFresh = () => (findAccount(pool.db, id)?.polledAt ?? 0) > unlessSince;
  if (isFresh()) return;
  await withAccount(pool, id, async () => {
    const account = findAccount(pool.db, id);
    if (!account || isFresh()) return;
    const at = Date.now();
    const probe = await (async () => providerOf(account.provider).probe(cliFor(pool, account, env)))().catch(
      (error): Probe => ({ login: 'unknown', problem: messageOf(error) }),
    );
    recordProbe(pool, id, probe, at);
  });
}

export async function pollAccounts(
  pool: Pool,
  accounts: { id: string }[],
  env: Env,
  unlessSince = Date.now(),
): Promise<void> {
  await Promise.all(accounts.map(({ id }) => pollAccount(pool, id, env, unlessSince)));
}
