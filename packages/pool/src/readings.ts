/** What the pool learns about an account. Two accounts with one login share a quota, so both learn it. */

import type { Bench, Login } from '@aiq/core/account';
import { afterAnswer, afterReading, benchAfterLimit, liftsBench, mergeWindows, withUnread } from '@aiq/core/quota';
import type { Heard } from '@aiq/core/session/protocol';
import type { Limit, Reading } from '@aiq/core/signal';
import { CLOCK_SET_BACK_MS } from '@aiq/core/time';
import type { Probe } from '@aiq/providers/provider';
import type { AccountRecord } from '@aiq/store/accounts';
import { addReading, saveAccount, updateAccount } from '@aiq/store/accounts';
import { type Pool, type PoolAccount, poolAccounts } from './pool.ts';

function updateQuota(pool: Pool, id: string, change: (account: PoolAccount) => Partial<PoolAccount>): void {
  pool.db.transaction(() => {
    const accounts = poolAccounts(pool);
    // After the clock is set back, a figure from its future would outrank every new one.
    for (const window of accounts.flatMap(({ windows }) => windows)) {
      if (window.observedAt > Date.now() + CLOCK_SET_BACK_MS) window.observedAt = Date.now() - CLOCK_SET_BACK_MS;
    }
    for (const account of accounts)
      if (account.billingAt > Date.now() + CLOCK_SET_BACK_MS) account.billingAt = Date.now() - CLOCK_SET_BACK_MS;
    const source = accounts.find((account) => account.id === id);
    // What comes through someone else's login says nothing about the account.
    if (!source || source.login === 'changed') return;
    for (const account of accounts.filter((other) => other === source || sameLogin(source, other))) {
      const {
        reservePct: _reserve,
        extraUsage: _consent,
        leases: _leases,
        ...record
      } = { ...account, ...change(account) };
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
export function recordReading(pool: Pool, id: string, reading: Reading): void {
  updateQuota(pool, id, (account) => afterReading(account, reading));
}

/** Work has ended with this much of each window used beyond the readings. It counts until the next. */
export function recordUnread(pool: Pool, id: string, pct: Record<string, number>): void {
  if (Object.keys(pct).length > 0) updateQuota(pool, id, ({ windows }) => ({ windows: withUnread(windows, pct) }));
}

/** The vendor refused a request for quota. */
export function recordLimit(pool: Pool, id: string, limit: Limit, at: number): void {
  updateQuota(pool, id, (account) => ({ bench: benchAfterLimit(account, limit, at) }));
}

/** aiq itself stopped work on the account, short of its end. */
export function recordStop(
  pool: Pool,
  id: string,
  { until, scope, cause }: Pick<Bench, 'until' | 'scope' | 'cause'>,
  at: number,
): void {
  updateQuota(pool, id, () => ({ bench: { since: at, until, scope, strikes: 0, cause } }));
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

/** The login as a poll leaves it. */
function loginAfter({ login, identity }: AccountRecord, probe: Probe, at: number): Login {
  if (identity !== null && (probe.identity ?? identity) !== identity) return 'changed';
  // A CLI calls a revoked login signed in, and may answer from its cache. Only a new reading, where it has any, proves it back.
  const unproven = login === 'signed-out' && !probe.untold && (probe.readAt ?? 0) < at;
  const unidentified = login === 'changed' && probe.identity === undefined;
  return probe.login === 'unknown' || (probe.login === 'ok' && (unproven || unidentified)) ? login : probe.login;
}

export function recordProbe(pool: Pool, id: string, probe: Probe, at: number, stamp: string): void {
  const { readAt, windows = [], untold } = probe;
  pool.db.transaction(() => {
    updateAccount(pool.db, id, (account) => {
      const login = loginAfter(account, probe, at);
      const polled = { login, polledAt: at, loginStamp: probe.login === 'unknown' ? account.loginStamp : stamp };
      if (login === 'changed') {
        const problem = `it was added as ${account.email ?? 'one login'}, and is now signed in as ${probe.email ?? 'another'}`;
        return { ...polled, problem };
      }
      return {
        ...polled,
        ...(untold && { quota: 'untold', windows: [] }),
        identity: probe.identity ?? account.identity,
        email: probe.email ?? account.email,
        plan: probe.plan ?? account.plan,
        models: probe.models ?? account.models,
        tiers: probe.tiers ?? account.tiers,
        paidModels: probe.paidModels ?? account.paidModels,
        problem: probe.problem ?? null,
        pollFailures: readAt !== undefined || untold ? 0 : account.pollFailures + 1,
      };
    });
    updateQuota(pool, id, (account) => ({
      ...afterAnswer(account, probe.canBill, readAt ?? at),
      ...(readAt !== undefined && {
        quota: windows.some(({ span, scope }) => span !== 'monthly' && scope === 'all') ? 'plan' : 'none',
        windows: mergeWindows(account.windows, windows, readAt),
        bench: liftsBench(account, windows, pool.policy) ? null : account.bench,
      }),
    }));
  });
}

/** The user has signed the account in again, so whoever the next poll finds is who it is. */
export function confirmLogin(pool: Pool, id: string): void {
  const blank = { identity: null, email: null, windows: [], bench: null, canBill: null, billingAt: 0 };
  updateAccount(pool.db, id, ({ login }) => ({ login: 'unknown', ...(login === 'changed' && blank) }));
}
