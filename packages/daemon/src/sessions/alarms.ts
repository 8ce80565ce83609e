import { HOUR } from '@aiq/core/time';
import type { Live } from './live.ts';

/** Sessions that wait for the same reset start this far apart, so that they do not all ask at once. */
const STAGGER_MS = 150;

/** One timer for each session's next deadline. */
export function createAlarms(ring: (live: Live) => void) {
  const timers = new Map<Live, { at: number; timer: NodeJS.Timeout }>();
  const queued = new Set<Live>();
  let nextSlot = 0;

  function due(live: Live): void {
    timers.delete(live);
    const now = performance.now();
    const delay =
      live.state.wait?.kind === 'quota' && (live.state.wakeAt ?? 0) <= Date.now() ? Math.max(0, nextSlot - now) : null;
    if (delay !== null) nextSlot = now + delay + STAGGER_MS;
    if (!delay) {
      ring(live);
      return;
    }
    queued.add(live);
    setTimeout(() => queued.delete(live) && ring(live), delay);
  }

  return {
    isQueued: (live: Live): boolean => queued.has(live),
    set(live: Live): void {
      const at = live.state.wakeAt;
      if (timers.get(live)?.at === at) return;
      clearTimeout(timers.get(live)?.timer);
      timers.delete(live);
      if (at !== null)
        timers.set(live, { at, timer: setTimeout(due, Math.min(HOUR, Math.ceil(at - Date.now())), live) });
    },
  };
}
