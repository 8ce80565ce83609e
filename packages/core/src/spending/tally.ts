/** What one launch or run has asked of its account, set against the account's readings. */

import type { QuotaWindow } from '../account.ts';
import type { Burn } from '../burn.ts';
import { ASSUMED_PCT, burnOf, withSample } from '../burn.ts';
import type { Tier } from '../intent.ts';
import type { SignalOf } from '../signal.ts';
import { SECOND } from '../time.ts';

export interface Tally {
  /** When each request that no reading covers yet was sent. */
  requests: readonly number[];
  /** The last reading of each window, and how much of it has gone since the work began. */
  windows: Readonly<Record<string, { observedAt: number; usedPct: number; spentPct: number }>>;
  /** The main agent's model, then those of its subagents. */
  models: readonly { name: string; tier: Tier | null }[];
  /** When the guard last asked for a poll. */
  pollAskedAt: number;
}

export const newTally = (): Tally => ({ requests: [], windows: {}, models: [], pollAskedAt: 0 });

/** More requests than this without a reading would project past the end of any window. */
const KEPT_REQUESTS = 500;
/** A rise of more than this many points for each request is use from elsewhere. */
const MOST_POINTS = 6;
/** The error of an estimate adds up over requests that no reading checks, so each counts this many times. */
export const UNREAD_COST = 1.5;
/** About the time that a poll takes. */
export const POLL_SPACING_MS = 2 * SECOND;

export function countRequest(tally: Tally, at: number): void {
  tally.requests = [...tally.requests, at].slice(-KEPT_REQUESTS);
}

export function takeModel(tally: Tally, { agent, name, tier }: SignalOf<'model'>): void {
  const { models } = tally;
  if (agent === null) tally.models = models[0]?.name === name ? models : [{ name, tier }];
  else if (models[0] && !models.some((model) => model.name === name)) tally.models = [...models, { name, tier }];
}

/** Returns whether a poll that the guard wants is due, and if so takes it as asked for. */
export function askForPoll(tally: Tally, now: number): boolean {
  if (Math.abs(now - tally.pollAskedAt) < POLL_SPACING_MS) return false;
  tally.pollAskedAt = now;
  return true;
}

/** What the work has spent so far, in percent of a five-hour window. A plan with none is measured by its shortest. */
function pointsOf({ windows: seen }: Tally, windows: QuotaWindow[]): number {
  const shared = windows.filter(({ scope }) => scope === 'all');
  const window = shared.find(({ span }) => span === 'short') ?? shared[0];
  return window ? (seen[window.key]?.spentPct ?? 0) / ASSUMED_PCT[window.span] : 0;
}

/** Learns the burn of `agents` from each of `windows` that is new since the last call. Gives the points spent since. */
export function takeReadings(burn: Burn, tally: Tally, windows: QuotaWindow[], agents: number): number {
  const before = pointsOf(tally, windows);
  let read = 0;
  for (const { key, observedAt, usedPct } of windows) {
    const last = tally.windows[key];
    if (last && observedAt <= last.observedAt) continue;
    const requests = tally.requests.filter((at) => last && at > last.observedAt && at <= observedAt).length;
    read = Math.max(read, requests);
    const pct = usedPct - (last?.usedPct ?? usedPct);
    // Requests that go out side by side are all counted at the first of their readings.
    const trailing = requests === 0 && agents > 1 && pct > 0 ? burn[key]?.at(-1) : undefined;
    if (trailing) trailing.pct += pct;
    // A figure that falls is a reset, and one that rises with no request of ours is someone else's use.
    // A full window shows no more use, however much is paid for.
    if (requests > 0 && pct >= 0 && (last?.usedPct ?? 0) < 100) burn[key] = withSample(burn[key], { pct, requests });
    const spent = requests === 0 && !trailing ? 0 : pct >= 0 ? pct : usedPct;
    tally.windows = { ...tally.windows, [key]: { observedAt, usedPct, spentPct: (last?.spentPct ?? 0) + spent } };
  }
  const sent = tally.requests.length;
  const oldest = Math.min(...windows.map(({ observedAt }) => observedAt));
  tally.requests = tally.requests.filter((at) => at > oldest);
  // With no window to measure by, or past the end of one, each request counts as the point that it is assumed to cost.
  const unmeasured = windows.length === 0 || windows.some(({ usedPct }) => usedPct >= 100);
  const covered = sent - tally.requests.length;
  const points = pointsOf(tally, windows) - before;
  const isOwn = points <= MOST_POINTS * Math.max(covered, read, agents);
  return isOwn ? Math.max(points, unmeasured ? covered : 0) : covered;
}

/** The requests that no reading of this window covers yet. */
export const unreadRequests = ({ requests }: Tally, { observedAt }: QuotaWindow): number =>
  requests.filter((at) => at > observedAt).length;

/** What ended work has used beyond the readings, in percent by window. */
export const unreadUse = (tally: Tally, burn: Burn, windows: QuotaWindow[]): Record<string, number> =>
  Object.fromEntries(
    windows.flatMap((window) => {
      const pct = unreadRequests(tally, window) * burnOf(burn, window) * UNREAD_COST;
      return pct > 0 ? [[window.key, pct]] : [];
    }),
  );
