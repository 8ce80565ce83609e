/** The one rule for where a worker may run, shared by `aiq run`, the shims, the queue and `aiq status`. */

import { rankForWorkers, type WorkerRules, type WorkerStanding } from '@aiq/core/dispatch';
import { type Need, plainNeed } from '@aiq/core/standing';
import type { AccountRecord } from '@aiq/store/accounts';
import type { Pool, PoolAccount } from './pool.ts';
import { poolAccounts } from './pool.ts';
import { allowedAccounts } from './workspace-rules.ts';

export type { WorkerStanding };

/** The need of work in `workspace`, under its rules. A null workspace stands for one that no rule covers. */
export const needIn = (pool: Pool, workspace: string | null, providers: string[], changes: Partial<Need> = {}): Need =>
  plainNeed(providers, {
    allowed: workspace === null ? null : allowedAccounts(pool.config, workspace, pool.env),
    ...changes,
  });

export const workerRules = ({ config: { selection } }: Pool): WorkerRules => ({
  cap: selection.max_workers_per_account,
  weeklyReservePct: selection.weekly_reserve_pct,
});

/**
 * `accounts` for one more worker, best first: the first takes it if it has `slots`. The cap, both reserves and the
 * margin before paid usage are in `slots`. Call `reapLeases` beforehand, and call this inside `admit` to act on it.
 */
export function rankWorkers(pool: Pool, accounts: PoolAccount[], need: Need, now = Date.now()): WorkerStanding[] {
  return rankForWorkers(accounts, need, workerRules(pool), pool.policy, now);
}

/** How many more workers each provider can start now. */
export function workerCapacity(standings: WorkerStanding[]): Record<string, number> {
  const capacity: Record<string, number> = {};
  for (const { account, slots } of standings) capacity[account.provider] = (capacity[account.provider] ?? 0) + slots;
  return capacity;
}

/** Whether the work could use the account at all, whatever its quota. */
export const isOpenTo = ({ providers, allowed }: Need, { id, provider, enabled, login }: AccountRecord): boolean =>
  enabled && login !== 'signed-out' && providers.includes(provider) && (allowed?.includes(id) ?? true);

export function accountsOpenTo(pool: Pool, providers: string[], workspace: string): PoolAccount[] {
  const need = needIn(pool, workspace, providers);
  return poolAccounts(pool).filter((account) => isOpenTo(need, account));
}
