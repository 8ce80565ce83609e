/** What interactive launches report of their quota. aiq does not stay with one, so whoever next needs it picks it up. */

import { existsSync, readdirSync, rmSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { profileOf } from '@aiq/providers/profiles';
import { findAccount } from '@aiq/store/accounts';
import type { Lease } from '@aiq/store/leases';
import { listLeases } from '@aiq/store/leases';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { siblingHomes } from './clis.ts';
import type { Pool } from './pool.ts';
import { recordLimit, recordReading } from './readings.ts';

/** File times come from a clock that lags a little. */
const FILE_CLOCK_LAG_MS = 20;

/** The start of the paths of a lease's files. */
export const scratchOf = ({ paths }: Pool, owner: string): string => join(paths.scratch, owner.replace(':', '-'));

export function removeScratch(scratch: string): void {
  const folder = dirname(scratch);
  const isOwn = (name: string) => name.split('.')[0] === basename(scratch);
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    if (!isOwn(entry.name)) continue;
    // On Node 20 the first call of rmSync takes 2 ms.
    if (entry.isDirectory()) rmSync(join(folder, entry.name), { recursive: true, force: true, maxRetries: 3 });
    else unlinkSync(join(folder, entry.name));
  }
}

export function takeReports(pool: Pool, { owner, account: id, since: startedAt }: Lease, ended: boolean): void {
  const account = findAccount(pool.db, id);
  if (!account) return;
  const { reports } = profileOf(account.provider).everyday;
  const [key, scratch, now] = [`reported:${owner}` as const, scratchOf(pool, owner), Date.now()];
  const since = Math.max(startedAt, readMeta(pool.db, key) ?? 0) - FILE_CLOCK_LAG_MS;
  const readings =
    reports?.read(account.home, siblingHomes(pool, account, pool.env), { scratch, startedAt, since }) ?? [];
  for (const reading of readings) recordReading(pool, id, reading);
  const limit = reports?.limit?.({ scratch, since });
  if (limit && limit.at > (account.bench?.since ?? 0)) recordLimit(pool, id, limit, limit.at);
  if (readings.length > 0 || limit || ended) writeMeta(pool.db, key, ended ? undefined : now);
  // In a transaction, since other processes reap the same lease.
  if (ended) pool.db.transaction(() => removeScratch(scratch));
}

/** Call it before the guard judges work on the account. */
export function takeReportsOn(pool: Pool, account: string): void {
  for (const lease of listLeases(pool.db))
    if (lease.kind === 'interactive' && lease.account === account) takeReports(pool, lease, false);
}
