/** The one rule for where a worker may run, shared by `aiq run`, the shims, the queue and `aiq status`. */
import { rankForWorkers, type WorkerRules, type WorkerStanding } from '@aiq/core/dispatch';
import { type Need, plainNeed } from '@aiq/core/standing';
import { type AccountRecord, findAccount } from '@aiq/store/accounts';
import { readMeta, writeMeta } from '@aiq/store/meta';
import type { Pool, PoolAccount } from './pool.ts';
import { allowedAccounts } from './workspace-rules.ts';

export type { WorkerStanding };

/** The need of work in `workspace`, under its rules. A null workspace stands for one that no rule covers. */
export const needIn = (pool: Pool, workspace: string | null, providers: string[], changes: Partial<Need> = {}): Need =>
  plainNeed(providers, {
    allowed: workspace === null ? null : allowedAccounts(pool.config, workspace, pool.env),
    ...changes,
  });

/** When the account's newest reading was taken, or 0. */
export const readAt = ({ windows }: Pick<PoolAccount, 'windows'>): number =>
  Math.max(0, ...windows.map(({ observedAt }) => observedAt));

function unreadWorkers({ db }: Pool, account: AccountRecord): number {
  const unread = readMeta(db, `unread:${account.id}`);
  return unread?.after === readAt(account) ? unread.workers : 0;
}

/** A worker has ended with no word of its quota. Where the account can bill, it counts until the next reading. */
export function recordUnreadWorker(pool: Pool, id: string): void {
  pool.db.transaction(() => {
    const account = findAccount(pool.db, id);
    if (!account?.canBill) return;
    writeMeta(pool.db, `unread:${id}`, { after: readAt(account), workers: unreadWorkers(pool, account) + 1 });
  });
}

export function workerRules(pool: Pool, accounts: PoolAccount[]): WorkerRules {
  const { max_workers_per_account: cap, weekly_reserve_pct: weeklyReservePct } = pool.config.selection;
  const unread = Object.fromEntries(
    accounts.filter(({ canBill }) => canBill).map((account) => [account.id, unreadWorkers(pool, account)]),
  );
  return { cap, weeklyReservePct, unread };
}

/**
 * `accounts` for one more worker, best first: the first takes it if it has `slots`. The cap, both reserves and the
 * margin before paid usage are in `slots`. Call `reapLeases` beforehand, and call this inside `admit` to act on it.
 */
export function rankWorkers(pool: Pool, accounts: PoolAccount[], need: Need, now = Date.now()): WorkerStanding[] {
  return rankForWorkers(accounts, need, workerRules(pool, accounts), pool.policy, now);
}

/** How many more workers each provider can start now. */
export function workerCapacity(standings: WorkerStanding[]): Record<string, number> {
  const capacity: Record<string, number> = {};
  for (const { account, slots } of standings) capacity[account.provider] = (capacity[account.provider] ?? 0) + slots;
  return capacity;
}
