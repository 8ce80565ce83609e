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
/** The last few count alone where they are steeper, as after a move to a smaller plan. */
const RECENT_SAMPLES = 4;
/** A lone sample may be a jump caused elsewhere, so it is believed only this far. */
const LONE_SAMPLE_PCT = 2;
/** What a request is assumed to cost before any is measured: a large one on a small plan. */
export const ASSUMED_PCT = { short: 1, weekly: 0.2, monthly: 0.05 };

export const withSample = (samples: BurnSample[] = [], sample: BurnSample): BurnSample[] =>
  [...samples, sample].slice(-KEPT_SAMPLES);

/** The steepest sample is left out: a jump caused elsewhere is not burn. */
function rateOf(samples: BurnSample[]): number {
  const steepest = samples.reduce((a, b) => (b.pct / b.requests > a.pct / a.requests ? b : a));
  if (samples.length === 1) return Math.min(LONE_SAMPLE_PCT, steepest.pct / steepest.requests);
  const sum = (of: keyof BurnSample) => samples.reduce((total, sample) => total + sample[of], -steepest[of]);
  return sum('pct') / sum('requests');
}

/** Percent of a window per request. */
export function burnOf(burn: Burn, window: Pick<QuotaWindow, 'key' | 'span'>): number {
  const samples = burn[window.key] ?? [];
  // A model's own cap can be far smaller than the week, though never smaller than five hours' worth.
  if (samples.length < 2 && window.key.includes(':')) return burnOf(burn, { key: 'five_hour', span: 'short' });
  const assumed = ASSUMED_PCT[window.span];
  if (samples.length === 0) return assumed;
  const requests = samples.reduce((sum, sample) => sum + sample.requests, 0);
  // Readings are whole percents, so one that has not moved may hide nearly a whole one.
  return Math.max(rateOf(samples), rateOf(samples.slice(-RECENT_SAMPLES)), Math.min(assumed, 1 / requests));
}
