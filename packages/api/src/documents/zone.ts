/** The daemon's time zone. Reasons hold its clock times as words, so the page shows every time by that clock. */
import { DAY, MINUTE } from '@aiq/core/time';

/** The minutes ahead of UTC from each moment on, oldest first. Intl, which could name the zone, costs megabytes. */
export type Zone = [from: number, minutes: number][];

/** From the oldest history to beyond any reset. No zone changes its clocks twice within a step. */
const [PAST, FUTURE, STEP] = [400 * DAY, 60 * DAY, 10 * DAY];

const offsetAt = (at: number): number => -new Date(at).getTimezoneOffset();

export function localZone(now: number): Zone {
  const start = now - PAST - (now % DAY);
  const zone: Zone = [[0, offsetAt(start)]];
  for (let at = start; at < now + FUTURE; at += STEP) {
    let [before, after] = [at, at + STEP];
    if (offsetAt(before) === offsetAt(after)) continue;
    while (after - before > MINUTE) {
      const middle = before + Math.floor((after - before) / MINUTE / 2) * MINUTE;
      if (offsetAt(middle) === offsetAt(before)) before = middle;
      else after = middle;
    }
    zone.push([after, offsetAt(after)]);
  }
  return zone;
}
