import { DAY, MINUTE } from '@aiq/core/time';
import { fromBrowserClock, toBrowserClock } from './zone.ts';

/** In minutes. Each divides a day, or is whole days. */
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 5760, 10_080, 43_200];

/** Round local times from `from` to `to`, about `most` at most. */
export function ticksBetween(from: number, to: number, most: number): number[] {
  const step = STEPS.find((minutes) => (to - from) / (minutes * MINUTE) <= most) ?? (365 * DAY) / MINUTE;
  const ticks: number[] = [];
  // Counted on the clock's face, so that they stay round when the clocks change.
  for (let minutes = 0; ; minutes += step) {
    const at = fromBrowserClock(new Date(toBrowserClock(from)).setHours(0, minutes, 0, 0));
    if (at > to) return ticks;
    if (at >= from && at > (ticks.at(-1) ?? 0)) ticks.push(at);
  }
}

/** The time, or at midnight the day. */
export function tickWords(at: number): string {
  const date = new Date(toBrowserClock(at));
  const time = date.toTimeString().slice(0, 5);
  return time === '00:00' ? `${date.toDateString().slice(4, 7)} ${date.getDate()}` : time;
}
