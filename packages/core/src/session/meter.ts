/** Follows what a launch uses of its account. */
import type { Account } from '../account.ts';
import { withSample } from '../burn.ts';
import type { Headroom } from '../headroom.ts';
import { bindingWindows } from '../quota.ts';
import { MINUTE } from '../time.ts';
import type { Draft } from './draft.ts';
import type { Launch, Session } from './state.ts';

/** The error of an estimate adds up over requests that no reading checks, so each counts this many times. */
const UNREAD_COST = 1.5;

/** Learns the burn from each reading that is new since the last step. */
export function meter({ s }: Draft, launch: Launch, account: Account): void {
  const windows = bindingWindows(account, s.intent.tier);
  for (const { key, observedAt, usedPct } of windows) {
    const last = launch.meters[key];
    if (last && observedAt <= last.observedAt) continue;
    const requests = launch.requests.filter((at) => last && at > last.observedAt && at <= observedAt).length;
    const pct = usedPct - (last?.usedPct ?? 0);
    // A figure that falls is a reset, and one that rises with no request of ours is someone else's use.
    if (requests > 0 && pct >= 0) s.burn[key] = withSample(s.burn[key], { pct, requests });
    const spent = requests === 0 ? 0 : pct >= 0 ? pct : usedPct;
    launch.meters[key] = { observedAt, usedPct, spentPct: (last?.spentPct ?? 0) + spent };
  }
  if (windows.length === 0) return;
  const oldest = Math.min(...windows.map(({ observedAt }) => observedAt));
  launch.requests = launch.requests.filter((at) => at > oldest);
}

/** The requests that no reading of this window covers yet. */
export const unread = (launch: Launch, { window }: Headroom): number =>
  launch.requests.filter((at) => at > window.observedAt).length;

/** The room after the launch's latest request. While readings lag, `others` on the account are taken to keep pace. */
export function projectedRoom(launch: Launch, headroom: Headroom, others: number): number {
  const earlier = Math.max(0, unread(launch, headroom) - 1);
  return headroom.sureRoom - headroom.burn * (1 + earlier * UNREAD_COST * (1 + others));
}

/** When the launch will run low at its pace so far, to the minute. Null if a reset comes first. */
export function lowTime(launch: Launch, rooms: Headroom[], now: number): number | null {
  const times = rooms.flatMap(({ window, room, lowAt }) => {
    const spent = launch.meters[window.key]?.spentPct;
    if (!spent || launch.workedMs === 0) return [];
    const at = now + (Math.max(0, room - lowAt) / spent) * launch.workedMs;
    return window.resetsAt !== null && window.resetsAt < at ? [] : [Math.ceil(at / MINUTE) * MINUTE];
  });
  return times.length > 0 ? Math.min(...times) : null;
}

/** How many of a guarded launch's requests may be without a reading before the next one waits for one. */
export function mostUnread({ burn }: Session, launch: Launch): number {
  const measured = Object.values(burn).some((samples) => samples.length > 1);
  return (measured && !launch.low ? 2 : 1) * (1 + launch.subagents.length);
}
