/** What the pool learns about an account. Two accounts with one login share a quota, so both learn it. */
import type { Bench, QuotaWindow } from '@aiq/core/account';
import { benchAfterLimit, liftsBench, mergeWindows } from '@aiq/core/quota';
import type { Heard } from '@aiq/core/session/protocol';
import { CLOCK_SET_BACK_MS } from '@aiq/core/time';
import type { Probe } from '@aiq/providers/provider';
import { addReading, saveAccount, updateAccount } from '@aiq/store/accounts';
import { type Pool, type PoolAccount, poolAccounts } from './pool.ts';

function updateQuota(pool: Pool, id: string, change: (account: PoolAccount) => Partial<PoolAccount>): void {
  pool.db.transaction(() => {
    const accounts = poolAccounts(pool);
    // After the clock is set back, a figure from its future would outrank every new one.
    for (const window of accounts.flatMap(({ windows }) => windows)) {
      if (window.observedAt > Date.now() + CLOCK_SET_BACK_MS) window.observedAt = Date.now() - CLOCK_SET_BACK_MS;
    }
    const source = accounts.find((account) => account.id === id);
    for (const account of accounts.filter((other) => other === source || (source && sameLogin(source, other)))) {
      const { reservePct: _reserve, leases: _leases, ...record } = { ...account, ...change(account) };
      saveAccount(pool.db, record);
      for (const window of record.windows) {
        const before = account.windows.find(({ key }) => key === window.key);
        // Whole percents are all that a chart can show.
        if (!before || Math.floor(before.usedPct) !== Math.floor(window.usedPct))
          addReading(pool.db, account.id, window);
      }
    }
  });
}

export const sameLogin = (a: PoolAccount, b: PoolAccount): boolean =>
  a.id !== b.id && a.identity !== null && a.identity === b.identity && a.provider === b.provider;

/** Quota that came with a model response. */
export function recordReading(
  pool: Pool,
  id: string,
  { windows, canBill }: { windows: QuotaWindow[]; canBill?: boolean },
): void {
  updateQuota(pool, id, (account) => ({
    windows: mergeWindows(account.windows, windows, false),
    canBill: canBill ?? account.canBill,
  }));
}

/** The vendor refused a request for quota. */
export function recordLimit(
  pool: Pool,
  id: string,
  limit: { resetsAt?: number; scope?: QuotaWindow['scope'] },
  at: number,
): void {
  updateQuota(pool, id, (account) => ({ bench: benchAfterLimit(account, limit, at) }));
}

/** aiq itself stopped work on the account, short of its end. */
export function recordStop(pool: Pool, id: string, { until, scope }: Pick<Bench, 'until' | 'scope'>, at: number): void {
  updateQuota(pool, id, () => ({ bench: { since: at, until, scope, strikes: 0 } }));
}

export function recordSignOut({ db }: Pool, id: string): void {
  updateAccount(db, id, () => ({ login: 'signed-out' }));
}

/** Records what a running agent's signal says about its account, and returns whether it said anything. */
export function recordSignal(pool: Pool, id: string, signal: Heard['signal'], at: number): boolean {
  if (signal.type === 'reading') recordReading(pool, id, signal);
  else if (signal.type === 'turn-failed' && signal.cause === 'limit') recordLimit(pool, id, signal, at);
  else if (signal.type === 'turn-failed' && signal.cause === 'signed-out') recordSignOut(pool, id);
  else return false;
  return true;
}

export function recordProbe(pool: Pool, id: string, probe: Probe, at: number): void {
  const { windows, canBill } = probe;
  pool.db.transaction(() => {
    updateAccount(pool.db, id, (account) => {
      // A CLI calls a revoked login signed in, and may answer from its cache. Only a new reading proves it back.
      const unproven =
        account.login === 'signed-out' && probe.login === 'ok' && !windows?.some(({ observedAt }) => observedAt >= at);
      const changed = probe.identity !== undefined && account.identity !== null && probe.identity !== account.identity;
      return {
        ...(changed && { windows: [], bench: null, canBill: null }),
        login: probe.login === 'unknown' || unproven ? account.login : probe.login,
        identity: probe.identity ?? account.identity,
        email: probe.email ?? account.email,
        plan: probe.plan ?? account.plan,
        models: probe.models ?? account.models,
        tiers: probe.tiers ?? account.tiers,
        problem: probe.problem ?? null,
        polledAt: at,
        pollFailures: windows ? 0 : account.pollFailures + 1,
      };
    });
    updateQuota(pool, id, (account) => ({
      canBill: canBill ?? account.canBill,
      windows: windows?.length ? mergeWindows(account.windows, windows, true) : account.windows,
      bench: windows && liftsBench(account, windows, pool.policy) ? null : account.bench,
    }));
  });
}
