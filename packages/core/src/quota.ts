import type { Account, Bench, QuotaWindow } from './account.ts';
import type { Tier } from './intent.ts';
import type { Policy } from './policy.ts';
import type { Limit, Reading } from './signal.ts';
import { backoff, HOUR, MINUTE, SECOND } from './time.ts';

export const binds = (scope: QuotaWindow['scope'], tier: Tier | null): boolean => scope === 'all' || scope === tier;

export const bindingWindows = (account: Account, tier: Tier | null): QuotaWindow[] =>
  account.windows.filter((window) => binds(window.scope, tier));

export const hasReset = (window: QuotaWindow, now: number): boolean =>
  window.resetsAt !== null && window.resetsAt <= now;

export const isStale = (window: QuotaWindow, policy: Policy, now: number): boolean =>
  now - window.observedAt > policy.staleAfterMs;

export const leftPct = (window: QuotaWindow, now: number): number =>
  hasReset(window, now) ? 100 : Math.max(0, 100 - window.usedPct);

export const windowName = ({ key }: Pick<QuotaWindow, 'key'>): string =>
  key.replace('five_hour', '5-hour').replace(/^(.*?):(.*)$/, '$1 $2');

/** Responses of agents that share an account are reported out of order by up to this much. */
const REPORT_LAG_MS = 5 * SECOND;

function newer(old: QuotaWindow | undefined, read: QuotaWindow, complete: boolean): QuotaWindow {
  if (!old) return read;
  // A figure that is given again does not cover what was used since.
  if (read.observedAt < old.observedAt || (read.observedAt === old.observedAt && old.unreadPct)) return old;
  const overtaken = !complete && read.resetsAt === old.resetsAt && read.observedAt - old.observedAt < REPORT_LAG_MS;
  return overtaken && read.usedPct < old.usedPct ? { ...read, usedPct: old.usedPct } : read;
}

/** The newest figure for each window. A poll, made at `polledAt`, is complete: a window that it lacks has ceased to exist. */
export function mergeWindows(known: QuotaWindow[], read: QuotaWindow[], polledAt: number | null): QuotaWindow[] {
  const complete = polledAt !== null;
  const exists = (old: QuotaWindow) =>
    !complete || old.observedAt > polledAt || read.some(({ key }) => key === old.key);
  const merged = new Map(known.filter(exists).map((old) => [old.key, old]));
  for (const window of read) merged.set(window.key, newer(merged.get(window.key), window, complete));
  return [...merged.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** What a response's figures change about an account. */
export function afterReading(account: Account, { windows, canBill }: Reading): Partial<Account> {
  const said = canBill === 'not-now' ? (account.canBill === false ? false : undefined) : canBill;
  const at = Math.max(0, ...windows.map(({ observedAt }) => observedAt));
  return { windows: mergeWindows(account.windows, windows, null), ...afterAnswer(account, said, at) };
}

/** What the vendor's word on paid usage changes. An older word than the last changes nothing. */
export const afterAnswer = (account: Account, canBill: boolean | undefined, at: number): Partial<Account> =>
  canBill === undefined || at < account.billingAt ? {} : { canBill, billingAt: at };

/** The windows with what ended work has used beyond their readings, in percent by key. */
export const withUnread = (windows: QuotaWindow[], unread: Record<string, number>): QuotaWindow[] =>
  windows.map((window) => {
    const pct = unread[window.key];
    return pct ? { ...window, unreadPct: (window.unreadPct ?? 0) + pct } : window;
  });

/** Two reports of one refusal, from a hook and from a transcript, come closer together than any two tries do. */
const SAME_REFUSAL_MS = SECOND;
/** A window this full is taken for the cause of a refusal that names none. */
const SUSPECT_PCT = 95;

/** The bench for an account that the vendor has just refused for quota. */
export function benchAfterLimit(account: Account, limit: Limit, now: number): Bench {
  const last = account.bench;
  const again = last !== null && now - last.until < 2 * MINUTE;
  const strikes = again ? last.strikes + (now - last.since < SAME_REFUSAL_MS ? 0 : 1) : 0;
  const scope = limit.scope ?? 'all';
  const full = account.windows.filter((window) => window.scope === scope && window.usedPct >= SUSPECT_PCT);
  const { needsCredits, resetsAt } = limit;
  const reset = needsCredits ? now + HOUR : (resetsAt ?? Math.max(0, ...full.map((window) => window.resetsAt ?? 0)));
  const until = reset > now ? reset : now + backoff(strikes, strikes > 0 ? 2 * SECOND : 10 * SECOND, 15 * MINUTE);
  // A cap on a model outside the tiers has no tier to bench, and the session that hit it must still get away.
  return {
    since: now,
    until,
    scope: scope === 'other' ? 'all' : scope,
    strikes,
    ...(needsCredits && { cause: 'credits' }),
  };
}

/** Whether a poll made since the bench began shows that the quota is back early. */
export function liftsBench(account: Account, polled: QuotaWindow[], policy: Policy): boolean {
  const { bench, reservePct } = account;
  if (!bench || bench.cause === 'credits') return false;
  const windows = polled.filter(({ scope }) => scope === 'all' || scope === bench.scope);
  const isBack = (window: QuotaWindow) =>
    window.observedAt > bench.since && 100 - window.usedPct - reservePct > 2 * policy.drainPct;
  return windows.some(({ scope }) => scope === bench.scope) && windows.every(isBack);
}

/** The window that stands for the spending limit of a seat with no plan quota, if it has a limit. */
export const monthlyLimit = (
  usedPct: number | undefined,
  resetsAt: number | null,
  observedAt: number,
): QuotaWindow[] =>
  usedPct === undefined ? [] : [{ key: 'monthly', span: 'monthly', scope: 'all', usedPct, resetsAt, observedAt }];
