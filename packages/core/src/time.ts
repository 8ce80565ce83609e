export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A past moment this far ahead of the clock shows that the clock was set back. */
export const CLOCK_SET_BACK_MS = 5 * SECOND;

/** The pause before try number `tries` + 1: `first`, then twice as long each time, up to `longest`. */
export const backoff = (tries: number, first: number, longest: number): number => Math.min(longest, first * 2 ** tries);

export const iso = (at: number): string => new Date(at).toISOString();

/** A moment in the local time zone, as briefly as is unambiguous beside `now`. Avoids Intl, which takes 10 ms to load. */
export function clockWords(at: number, now: number): string {
  const [weekday, month, day] = new Date(at).toDateString().split(' ');
  const time = new Date(at).toTimeString().slice(0, 5);
  if (new Date(at).toDateString() === new Date(now).toDateString()) return time;
  return Math.abs(at - now) < 6 * DAY ? `${weekday} ${time}` : `${month} ${Number(day)} ${time}`;
}
