import type { Headroom } from '../headroom.ts';
import { MINUTE } from '../time.ts';
import type { Launch } from './launch.ts';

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
