/** The page tells the time by the daemon's clock, as the daemon's own sentences and the command line do. */
import type { Zone } from '@aiq/api/documents/zone';
import { MINUTE } from '@aiq/core/time';

declare global {
  /** A global, since the chart is a bundle of its own. */
  var daemonZone: Zone | undefined;
}

const browserOffset = (at: number): number => -new Date(at).getTimezoneOffset();
const daemonOffset = (at: number): number =>
  globalThis.daemonZone?.findLast(([from]) => from <= at)?.[1] ?? browserOffset(at);

export function setZone(zone: Zone): void {
  globalThis.daemonZone = zone;
}

function translate(at: number, from: typeof browserOffset, to: typeof browserOffset): number {
  const face = at + from(at) * MINUTE;
  return face - to(face - to(at) * MINUTE) * MINUTE;
}

/** The moment at which the browser's clock shows what the daemon's shows at `at`, and the way back. */
export const toBrowserClock = (at: number): number => translate(at, daemonOffset, browserOffset);
export const fromBrowserClock = (at: number): number => translate(at, browserOffset, daemonOffset);

/** Such as `UTC+5:30`. Null where the browser's clock agrees with the daemon's. */
export function foreignZone(now: number): string | null {
  const offset = daemonOffset(now);
  if (offset === browserOffset(now)) return null;
  const [hours, minutes] = [Math.floor(Math.abs(offset) / 60), Math.abs(offset) % 60];
  return offset === 0 ? 'UTC' : `UTC${offset < 0 ? '−' : '+'}${hours}${minutes ? `:${minutes}` : ''}`;
}
