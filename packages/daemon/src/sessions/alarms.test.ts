import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createAlarms } from './alarms.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function ringTimes(states) {
  const times = [];
  const alarms = createAlarms(() => times.push(Date.now()));
  for (const state of states) alarms.set({ state });
  vi.runAllTimers();
  return times;
}

test('sessions that wait for one reset wake a little apart, the first of them on time', () => {
  expect(ringTimes([1, 2, 3].map(() => ({ wakeAt: 5000, wait: { kind: 'quota' } })))).toEqual([5000, 5150, 5300]);
});

test('other deadlines are not staggered', () => {
  expect(ringTimes([1, 2].map(() => ({ wakeAt: 5000, wait: null })))).toEqual([5000, 5000]);
});
