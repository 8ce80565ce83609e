import { CLOCK_SET_BACK_MS } from '../time.ts';
import type { Launch } from './state.ts';

/**
 * Moves a launch's past back with a clock that was set back. Otherwise every new signal and reading would look older
 * than the last, and count for nothing. Deadlines stay, as they follow the wall clock.
 */
export function followClock(launch: Launch, now: number): void {
  const by = Math.max(launch.heardAt, launch.lookedAt) - now;
  if (by <= CLOCK_SET_BACK_MS) return;
  for (const key of ['startedAt', 'promptedAt', 'editedAt', 'heardAt', 'lookedAt', 'commandSeenAt'] as const) {
    if (launch[key] > 0) launch[key] -= by;
  }
  if (launch.turnEndedAt !== null) launch.turnEndedAt -= by;
  for (const begun of [launch.sending, ...Object.values(launch.tools)]) if (begun) begun.since -= by;
  for (const meter of Object.values(launch.meters)) meter.observedAt -= by;
  launch.requests = launch.requests.map((at) => at - by);
  launch.quitAt = 0;
  launch.seen = null;
}
