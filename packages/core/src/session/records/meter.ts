/** Writes a launch's `meter`, and the session's `usage`, which it feeds. */

import type { QuotaWindow } from '../../account.ts';
import { withSample } from '../../burn.ts';
import type { Launch, Meter } from '../launch.ts';
import type { Usage } from '../state.ts';

/** More requests than this without a reading would project past the end of any window. */
const KEPT_REQUESTS = 500;

export function countRequest(meter: Meter, at: number): void {
  meter.requests = [...meter.requests, at].slice(-KEPT_REQUESTS);
}

/** The request at the gate is never sent. */
export function uncountRequest(meter: Meter): void {
  meter.requests = meter.requests.slice(0, -1);
}

/** Learns the burn from each of `windows` that is new since the last step. */
export function takeReadings(usage: Usage, meter: Meter, windows: QuotaWindow[]): void {
  for (const { key, observedAt, usedPct } of windows) {
    const last = meter.windows[key];
    if (last && observedAt <= last.observedAt) continue;
    const requests = meter.requests.filter((at) => last && at > last.observedAt && at <= observedAt).length;
    const pct = usedPct - (last?.usedPct ?? 0);
    // A figure that falls is a reset, and one that rises with no request of ours is someone else's use.
    if (requests > 0 && pct >= 0) usage.burn[key] = withSample(usage.burn[key], { pct, requests });
    const spent = requests === 0 ? 0 : pct >= 0 ? pct : usedPct;
    meter.windows = { ...meter.windows, [key]: { observedAt, usedPct, spentPct: (last?.spentPct ?? 0) + spent } };
  }
  if (windows.length === 0) return;
  const oldest = Math.min(...windows.map(({ observedAt }) => observedAt));
  meter.requests = meter.requests.filter((at) => at > oldest);
}

/** The next launch on the account starts with the requests that no reading has covered. */
export function keepUnread(usage: Usage, { account, meter }: Launch): void {
  usage.unread[account] = meter.requests;
}

export function setLow(meter: Meter, low: boolean): void {
  meter.low = low;
}

export function setGuarded(meter: Meter, guarded: boolean): void {
  meter.guarded = guarded;
}

/** Adds the time since the last call, if the agent was at work then. */
export function countWorkingTime(meter: Meter, atWork: boolean, now: number): void {
  meter.workedMs += Math.max(0, now - (meter.workingSince ?? now));
  meter.workingSince = atWork ? now : null;
}
