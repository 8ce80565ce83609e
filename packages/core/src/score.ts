import type { Account } from './account.ts';
import { type Load, otherLeases, windowsFor } from './headroom.ts';
import type { Policy } from './policy.ts';
import { hasReset, isStale, leftPct } from './quota.ts';
import { HOUR } from './time.ts';

export interface ScoreTerm {
  key: string;
  /** False where the reading is stale or missing, and the figures are those of a half-used window. */
  known: boolean;
  leftPct: number;
  hours: number;
  weight: number;
  value: number;
}

/** `value` is the sum of the terms, divided by one plus `leases`. */
export interface Score {
  value: number;
  terms: ScoreTerm[];
  leases: number;
}

const SPAN_HOURS = { short: 5, weekly: 168, monthly: 720 };
/** Keeps a window that is about to reset from outweighing everything else. */
const FEWEST_HOURS = 0.25;
/** Neither full nor empty. */
const UNKNOWN_LEFT_PCT = 50;
const USUAL_WINDOWS = [
  { key: 'five_hour', span: 'short' },
  { key: 'weekly', span: 'weekly' },
] as const;

/** Highest for the account with the most quota that is about to expire unused. */
export function scoreOf(account: Account, load: Load, policy: Policy, now: number): Score {
  const unknown = { known: false, left: UNKNOWN_LEFT_PCT, resetsAt: null };
  const read = windowsFor(account, load).map((window) => {
    const figures = {
      known: true,
      left: leftPct(window, now),
      resetsAt: hasReset(window, now) ? null : window.resetsAt,
    };
    return { key: window.key, span: window.span, ...(isStale(window, policy, now) ? unknown : figures) };
  });
  const windows = read.length > 0 ? read : USUAL_WINDOWS.map((window) => ({ ...window, ...unknown }));
  const weekLeft = Math.min(100, ...windows.filter(({ span }) => span === 'weekly').map(({ left }) => left));
  const terms = windows.map(({ key, span, known, left, resetsAt }) => {
    const hours = resetsAt === null ? SPAN_HOURS[span] : Math.max(FEWEST_HOURS, (resetsAt - now) / HOUR);
    const weight = span === 'weekly' ? policy.weeklyWeight : 1;
    const capped = Math.min(left, weekLeft);
    return { key, known, leftPct: capped, hours, weight, value: (capped / hours) * weight };
  });
  const leases = otherLeases(account, load);
  return { value: terms.reduce((sum, { value }) => sum + value, 0) / (1 + leases), terms, leases };
}
