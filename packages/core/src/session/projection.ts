/** Estimates of what a launch has used beyond its readings, and of what it will use. */

import type { Headroom } from '../headroom.ts';
import { MINUTE } from '../time.ts';
import type { Launch } from './launch.ts';
import type { Session } from './state.ts';

/** The error of an estimate adds up over requests that no reading checks, so each counts this many times. */
const UNREAD_COST = 1.5;

/** The requests that no reading of this window covers yet. */
export const unreadRequests = ({ meter }: Launch, { window }: Headroom): number =>
  meter.requests.filter((at) => at > window.observedAt).length;

/** The room after the launch's latest request. While readings lag, `others` on the account are taken to keep pace. */
export function projectedRoom(launch: Launch, headroom: Headroom, others: number): number {
  const earlier = Math.max(0, unreadRequests(launch, headroom) - 1);
  return headroom.sureRoom - headroom.burn * (1 + earlier * UNREAD_COST * (1 + others));
}

/** When the launch will run low at its pace so far, to the minute. Null if a reset comes first. */
export function lowTime({ meter }: Launch, rooms: Headroom[], now: number): number | null {
  const times = rooms.flatMap(({ window, room, lowAt }) => {
    const spent = meter.windows[window.key]?.spentPct;
    if (!spent || meter.workedMs === 0) return [];
    const at = now + (Math.max(0, room - lowAt) / spent) * meter.workedMs;
    return window.resetsAt !== null && window.resetsAt < at ? [] : [Math.ceil(at / MINUTE) * MINUTE];
  });
  return times.length > 0 ? Math.min(...times) : null;
}

/** How many of a guarded launch's requests may be without a reading before the next one waits for one. */
export function mostUnread({ usage }: Session, { meter, work }: Launch): number {
  const measured = Object.values(usage.burn).some((samples) => samples.length > 1);
  return (measured && !meter.low ? 2 : 1) * (1 + work.subagents.length);
}
