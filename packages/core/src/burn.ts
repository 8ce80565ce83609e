import type { QuotaWindow } from './account.ts';

/** How far one window moved over some of a session's own requests. */
export interface BurnSample {
  pct: number;
  requests: number;
}

/** Recent samples by window key. */
export type Burn = Record<string, BurnSample[]>;

/** Enough to ride out whole-percent readings, few enough to follow a growing context. */
const KEPT_SAMPLES = 12;
/** A lone sample may be a jump caused elsewhere, so it is believed only this far. */
const LONE_SAMPLE_PCT = 2;
/** What a request is assumed to cost before any is measured: a large one on a small plan. */
const ASSUMED_PCT = { short: 1, weekly: 0.2 };

export const withSample = (samples: BurnSample[] = [], sample: BurnSample): BurnSample[] =>
  [...samples, sample].slice(-KEPT_SAMPLES);

/** Percent of a window per request. The steepest sample is left out: a jump caused elsewhere is not burn. */
export function burnOf(burn: Burn, window: Pick<QuotaWindow, 'key' | 'span'>): number {
  const samples = burn[window.key] ?? burn[window.key.replace(/:.*/, '')] ?? [];
  const [steepest, ...rest] = samples.toSorted((a, b) => b.pct / b.requests - a.pct / a.requests);
  if (!steepest) return ASSUMED_PCT[window.span];
  if (rest.length === 0) return Math.min(LONE_SAMPLE_PCT, steepest.pct / steepest.requests);
  return rest.reduce((sum, { pct }) => sum + pct, 0) / rest.reduce((sum, { requests }) => sum + requests, 0);
}
