import type { Account, Bench, QuotaWindow } from './account.ts';
import type { Tier } from './intent.ts';
import type { Policy } from './policy.ts';
import { backoff, MINUTE, SECOND } from './time.ts';

export const binds = (scope: QuotaWindow['scope'], tier: Tier | null): boolean => scope === 'all' || scope === tier;

export const bindingWindows = (account: Account, tier: Tier | null): QuotaWindow[] =>
  account.windows.filter((window) => binds(window.scope, tier));

export const hasReset = (window: QuotaWindow, now: number): boolean =>
  window.resetsAt !== null && window.resetsAt <= now;

export const isStale = (window: QuotaWindow, policy: Policy, now: number): boolean =>
  now - window.observedAt > policy.staleAfterMs;

export const leftPct = (window: QuotaWindow, now: number): number =>
  hasReset(window, now) ? 100 : Math.max(0, 100 - window.usedPct);

/** Until a reading says otherwise, an account is assumed to bill. */
export const mayBill = (account: Account, policy: Policy): boolean => !policy.extraUsage && account.canBill !== false;

export const windowName = ({ key }: Pick<QuotaWindow, 'key'>): string =>
  key.replace('five_hour', '5-hour').replace(/^(.*?):(.*)$/, '$1 $2');

/** The newest figure for each window. A poll is `complete`: a window that it lacks has ceased to exist. */
export function mergeWindows(known: QuotaWindow[], read: QuotaWindow[], complete: boolean): QuotaWindow[] {
  const readAt = Math.max(...read.map((window) => window.observedAt));
  const exists = (old: QuotaWindow) => !complete || old.observedAt > readAt || read.some(({ key }) => key === old.key);
  const merged = new Map(known.filter(exists).map((old) => [old.key, old]));
  for (const window of read) {
    if (window.observedAt >= (merged.get(window.key)?.observedAt ?? 0)) merged.set(window.key, window);
  }
  return [...merged.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Two reports of one refusal, from a hook and from a transcript, come closer together than any two tries do. */
const SAME_REFUSAL_MS = SECOND;
/** A window this full is taken for the cause of a refusal that names none. */
const SUSPECT_PCT = 95;

/** The bench for an account that the vendor has just refused for quota. */
export function benchAfterLimit(
  account: Account,
  limit: { resetsAt?: number; scope?: QuotaWindow['scope'] },
  now: number,
): Bench {
  const last = account.bench;
  const again = last !== null && now - last.until < 2 * MINUTE;
  const strikes = again ? last.strikes + (now - last.since < SAME_REFUSAL_MS ? 0 : 1) : 0;
  const scope = limit.scope ?? 'all';
  const full = account.windows.filter((window) => window.scope === scope && window.usedPct >= SUSPECT_PCT);
  const reset = limit.resetsAt ?? Math.max(0, ...full.map((window) => window.resetsAt ?? 0));
  const until = reset > now ? reset : now + backoff(strikes, strikes > 0 ? 2 * SECOND : 10 * SECOND, 15 * MINUTE);
  // A cap on a model outside the tiers has no tier to bench, and the session that hit it must still get away.
  return { since: now, until, scope: scope === 'other' ? 'all' : scope, strikes };
}

/** Whether a poll made since the bench began shows that the quota is back early. */
export function liftsBench(account: Account, polled: QuotaWindow[], policy: Policy): boolean {
  const { bench, reservePct } = account;
  if (!bench) return false;
  const windows = polled.filter(({ scope }) => scope === 'all' || scope === bench.scope);
  const isBack = (window: QuotaWindow) =>
    window.observedAt > bench.since && 100 - window.usedPct - reservePct > 2 * policy.drainPct;
  return windows.some(({ scope }) => scope === bench.scope) && windows.every(isBack);
}
