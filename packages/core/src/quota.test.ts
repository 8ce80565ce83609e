import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Bench, QuotaWindow } from './account.ts';
import { account, modelWindow, NOW, shortWindow, weeklyWindow } from './fixtures/accounts.ts';
import { anyWindows, SEEDED } from './fixtures/arbitraries.ts';
import { DEFAULT_POLICY } from './policy.ts';
import { benchAfterLimit, liftsBench, mergeWindows } from './quota.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time.ts';

test('the newest figure wins, so an old 100% neither sticks nor comes back', () => {
  const [old, fresh] = [shortWindow(100, { observedAt: NOW - MINUTE }), shortWindow(3)];
  expect(mergeWindows([old], [fresh], null)).toEqual([fresh]);
  expect(mergeWindows([fresh], [old], old.observedAt)).toEqual([fresh]);
});

test('only a poll that is no older than a window can show that it is gone', () => {
  const known = [shortWindow(10), modelWindow(100)];
  expect(mergeWindows(known, [shortWindow(10)], null)).toEqual(known);
  expect(mergeWindows(known, [], NOW - 1)).toEqual(known);
  expect(mergeWindows(known, [shortWindow(5, { observedAt: NOW - 1 })], NOW - 1)).toEqual(known);
  expect(mergeWindows(known, [shortWindow(10)], NOW)).toEqual([shortWindow(10)]);
});

test('merging never makes a window older, keeps what was read, and is safe to repeat', () => {
  const holds = (known: QuotaWindow[], read: QuotaWindow[], complete: boolean) => {
    const merged = mergeWindows(known, read, complete ? NOW : null);
    for (const { key, observedAt } of merged) {
      const times = [...known, ...read].filter((window) => window.key === key).map((window) => window.observedAt);
      expect(observedAt).toBe(Math.max(...times));
    }
    expect(merged.map(({ key }) => key)).toEqual(expect.arrayContaining(read.map(({ key }) => key)));
    expect(mergeWindows(merged, read, complete ? NOW : null)).toEqual(merged);
  };
  fc.assert(fc.property(anyWindows, anyWindows, fc.boolean(), holds), SEEDED);
});

test('a refusal benches until the reset that it names, or else that of the full windows', () => {
  const full = account('north1', [shortWindow(99), weeklyWindow(50), modelWindow(100)]);
  expect(benchAfterLimit(full, { resetsAt: NOW + HOUR }, NOW)).toMatchObject({ until: NOW + HOUR, scope: 'all' });
  expect(benchAfterLimit(full, {}, NOW).until).toBe(NOW + 2 * HOUR);
  expect(benchAfterLimit(full, { scope: 0 }, NOW)).toMatchObject({ until: NOW + 3 * DAY, scope: 0 });
});

test('refusals with no reset in sight are spaced out to a quarter of an hour, and a second report is no new one', () => {
  let bench: Bench | null = null;
  const pauses = Array.from({ length: 11 }, () => {
    const now = bench?.until ?? NOW;
    const first = benchAfterLimit(account('north1', 50, { bench }), {}, now);
    bench = benchAfterLimit(account('north1', 50, { bench: first }), {}, now);
    expect(bench).toEqual(first);
    return (bench.until - now) / SECOND;
  });
  expect(pauses).toEqual([10, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]);
});

test('only a newer poll with real room in every window concerned lifts a bench', () => {
  const lifts = (scope: Bench['scope'], polled: QuotaWindow[], reservePct = 0) => {
    const bench = { since: NOW - 1, until: NOW + HOUR, scope, strikes: 0 };
    return liftsBench(account('north1', 100, { bench, reservePct }), polled, DEFAULT_POLICY);
  };
  expect(lifts('all', [shortWindow(0), modelWindow(100)])).toBe(true);
  expect(lifts('all', [shortWindow(0, { observedAt: NOW - MINUTE })])).toBe(false);
  expect(lifts('all', [shortWindow(0), weeklyWindow(95)])).toBe(false);
  expect(lifts('all', [shortWindow(75)], 20)).toBe(false);
  expect(lifts(0, [shortWindow(0)])).toBe(false);
});
