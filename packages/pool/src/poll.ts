import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { identify, isAlive } from '@aiq/os/process-identity';
import type { Probe } from '@aiq/providers/provider';
import { providerOf } from '@aiq/providers/registry';
import { findAccount } from '@aiq/store/accounts';
import { readMeta, writeMeta } from '@aiq/store/meta';
import pLimit from 'p-limit';
import { cliFor } from './clis.ts';
import type { Pool } from './pool.ts';
import { recordProbe } from './readings.ts';

/** Each call is a vendor CLI of 100 to 200 MB. */
const atMostFour = pLimit(4);
/** A call takes a second or two. One that hangs gives its slot to another account after this long. */
const SLOT_MS = 10 * SECOND;
const TURN_POLL_MS = 25;

function inSlot<T>(work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    void atMostFour(() => Promise.race([work().then(resolve, reject), sleep(SLOT_MS, undefined, { ref: false })]));
  });
}

/** Runs a short-lived CLI call while no other aiq process runs one on that account: two could race a single-use token. */
export async function withAccount<T>({ db }: Pool, id: string, work: () => Promise<T>): Promise<T> {
  const key = `busy:${id}` as const;
  const claim = () =>
    db.transaction(() => {
      const holder = readMeta(db, key);
      if (holder && isAlive(holder) && (holder.pid !== process.pid || mine.has(key))) return false;
      writeMeta(db, key, identify(process.pid) ?? undefined);
      return true;
    });
  // The wait for the account takes no slot, so calls that line up behind a hung one hold up no other account.
  while (!claim()) await sleep(TURN_POLL_MS);
  mine.add(key);
  try {
    return await inSlot(async () => work());
  } finally {
    mine.delete(key);
    writeMeta(db, key, undefined);
  }
}

/** The claims that this process really holds. One that a full disk kept it from deleting is not among them. */
const mine = new Set<string>();

/**
 * Asks the vendor's CLI about an account, unless a poll that began after `unlessSince` already has. `uncached` costs the
 * vendor a request that its CLI would have spared it, and is for where money depends on the answer.
 */
export async function pollAccount(
  pool: Pool,
  id: string,
  env: Env,
  unlessSince = Date.now(),
  uncached = false,
): Promise<void> {
  const isFresh = () => (findAccount(pool.db, id)?.polledAt ?? 0) > unlessSince;
  if (isFresh()) return;
  await withAccount(pool, id, async () => {
    const account = findAccount(pool.db, id);
    if (!account || isFresh()) return;
    const at = Date.now();
    const probe = await (async () => providerOf(account.provider).probe(cliFor(pool, account, env), uncached))().catch(
      (error): Probe => ({ login: 'unknown', problem: messageOf(error) }),
    );
    recordProbe(pool, id, probe, at, providerOf(account.provider).loginStamp(account.home));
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
