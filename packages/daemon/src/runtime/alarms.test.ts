import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createAlarms } from './alarms.ts';
import { DaemonEvents } from './events.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function alarmsAt(at, staggered) {
  const events = new DaemonEvents(console);
  const times = [];
  const alarms = createAlarms(events, () => times.push(Date.now()));
  for (const key of [1, 2, 3]) alarms.set(key, at, staggered);
  return { events, times };
}

test.each([
  [true, [5000, 5150, 5300]],
  [false, [5000, 5000, 5000]],
])('alarms for one moment ring apart only where they are staggered: %s', (staggered, expected) => {
  const { times } = alarmsAt(5000, staggered);
  vi.runAllTimers();
  expect(times).toEqual(expected);
});

test('a deadline that the machine slept through rings once, at the next pulse', () => {
  const { events, times } = alarmsAt(60_000, false);
  vi.setSystemTime(90_000);
  events.emit('pulse');
  vi.runAllTimers();
  expect(times).toEqual([90_000, 90_000, 90_000]);
});
