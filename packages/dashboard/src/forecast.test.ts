import { HOUR, MINUTE } from '@aiq/core/time';
import { expect, test } from 'vitest';
import { forecast } from './forecast.ts';

const NOW = 100 * HOUR;
/** Readings are written as `{ minutes ago: percent }`. Gives hours from now, and the percent then. */
function ahead(usedPct, resetsInHours, readings) {
  const window = { span: 'short', usedPct, resetsAt: NOW + resetsInHours * HOUR };
  const points = Object.entries(readings).map(([ago, pct]) => [NOW - ago * MINUTE, pct]);
  const end = forecast(window, points.reverse(), NOW);
  return end && [Number(((end[0] - NOW) / HOUR).toFixed(3)), Math.round(end[1])];
}

test("carries the last hour's pace to the limit or to the reset, whichever is first", () => {
  expect(ahead(60, 4, { 200: 0, 90: 40, 30: 50, 0: 60 })).toEqual([2, 100]);
  expect(ahead(60, 1, { 200: 0, 90: 40, 30: 50, 0: 60 })).toEqual([1, 80]);
});

test('measures the pace from a recent reset', () => {
  expect(ahead(20, 4, { 90: 90, 30: 0, 0: 20 })).toEqual([2, 100]);
});

test('forecasts nothing for a window that is unused, full, past its reset or barely read', () => {
  expect(ahead(60.5, 4, { 90: 60 })).toBeNull();
  expect(ahead(100, 4, { 90: 40, 0: 100 })).toBeNull();
  expect(ahead(60, -1, { 90: 40, 0: 60 })).toBeNull();
  expect(ahead(60, 4, { 1: 58, 0: 60 })).toBeNull();
  expect(ahead(60, 4, {})).toBeNull();
});
