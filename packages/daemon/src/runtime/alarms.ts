import { HOUR, SECOND } from '@aiq/core/time';
import type { DaemonEvents } from './events.ts';

/** Work that waits for the same reset starts this far apart, so that it does not all ask at once. */
const STAGGER_MS = 150;

/** One timer for each key's next deadline, which follows the wall clock. `ring` must set the next one. */
export function createAlarms<Key>(events: DaemonEvents, ring: (key: Key) => void) {
  const alarms = new Map<Key, { at: number; staggered: boolean; timer: NodeJS.Timeout }>();
  let nextSlot = 0;

  function clear(key: Key): void {
    clearTimeout(alarms.get(key)?.timer);
    alarms.delete(key);
  }

  function fire(key: Key): void {
    const alarm = alarms.get(key);
    clear(key);
    const now = performance.now();
    const staggered = alarm?.staggered && alarm.at <= Date.now();
    const delay = staggered ? Math.max(0, nextSlot - now) : 0;
    if (staggered) nextSlot = now + delay + STAGGER_MS;
    if (delay > 0) setTimeout(ring, delay, key);
    else ring(key);
  }

  // A timer does not run while the machine sleeps, and the wall clock does.
  events.on('pulse', () => {
    for (const [key, { at }] of [...alarms]) if (at < Date.now() - SECOND) fire(key);
  });

  return {
    set(key: Key, at: number | null, staggered = false): void {
      if (alarms.get(key)?.at === at && alarms.get(key)?.staggered === staggered) return;
      clear(key);
      if (at === null) return;
      alarms.set(key, { at, staggered, timer: setTimeout(fire, Math.min(HOUR, Math.ceil(at - Date.now())), key) });
    },
  };
}
