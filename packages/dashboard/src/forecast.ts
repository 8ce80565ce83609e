import type { QuotaWindow } from '@aiq/core/account';
import { hasReset } from '@aiq/core/quota';
import { DAY, HOUR, MINUTE } from '@aiq/core/time';

export type Reading = [at: number, usedPct: number];

/** How far back the pace is measured: a weekly window's takes in a day and a night. */
export const PACE_MS = { short: HOUR, weekly: DAY, monthly: DAY };
/** A percent or two within less than this says nothing about the pace. */
const SHORTEST_MS = 5 * MINUTE;

/**
 * Where the recent pace takes a window: to 100% before its reset, or else to some figure at the reset. Null if it is
 * not in use, is full, or has no reset ahead.
 */
export function forecast(window: QuotaWindow, readings: Reading[], now: number): Reading | null {
  const { usedPct, resetsAt, span } = window;
  if (resetsAt === null || hasReset(window, now) || usedPct >= 100) return null;
  const since = now - PACE_MS[span];
  // A fall is a reset, and what came before it is another window.
  const start = readings.findLast(([at, pct], index) => at <= since || pct < (readings[index - 1]?.[1] ?? Infinity));
  if (!start) return null;
  const elapsed = now - Math.max(since, start[0]);
  const pace = (usedPct - start[1]) / elapsed;
  // Only whole percents are kept, so less than one is no sign of use.
  if (elapsed < SHORTEST_MS || usedPct - start[1] < 1) return null;
  const fullAt = now + (100 - usedPct) / pace;
  return fullAt < resetsAt ? [fullAt, 100] : [resetsAt, usedPct + pace * (resetsAt - now)];
}
