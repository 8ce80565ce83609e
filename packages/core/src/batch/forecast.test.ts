import { expect, test } from 'vitest';
import { account, NOW, shortWindow, weeklyWindow } from '../fixtures/accounts.ts';
import { DAY, HOUR } from '../time.ts';
import { forecastEnd } from './forecast.ts';
import { itemGoal, itemsInLines } from './items.ts';
import { newBatch } from './state.ts';

/** Half of it has taken an hour and 60 points. */
const halfway = {
  ...newBatch({ total: 20, jobs: 2 }, NOW),
  started: true,
  next: 11,
  landed: 10,
  workedMs: HOUR,
  points: { a: 60 },
};

test.each([
  ['with quota to spare, at its pace', [account('north1', 0)], HOUR],
  ['with the rest of two accounts', [account('north1', 70), account('north2', 70)], HOUR],
  ['after the reset that it has to wait for', [account('north1', 70)], 2.5 * HOUR],
  ['after two resets, where a reserve leaves little', [account('north1', 100, { reservePct: 70 })], 7.5 * HOUR],
  ['after the week, where that is spent', [account('north1', [shortWindow(0), weeklyWindow(100)])], 3 * DAY + HOUR],
])('a batch ends %s', (_, accounts, ms) => {
  expect(forecastEnd(halfway, accounts, NOW)).toBe(NOW + ms);
});

test('a batch with no pace, or one that is paused, has no forecast', () => {
  for (const change of [{ landed: 0 }, { paused: 'Paused.' }])
    expect(forecastEnd({ ...halfway, ...change }, [], NOW)).toBeNull();
});

test('an item is text', () => {
  expect(itemsInLines(' a b \r\n\r\n$& c\na b\n')).toEqual(['a b', '$& c']);
  expect([itemGoal('{item}, {item}', '$& {item}', null), itemGoal('Port it', 'a', null)]).toEqual([
    '$& {item}, $& {item}',
    'Port it\n\nThe item: a',
  ]);
});
