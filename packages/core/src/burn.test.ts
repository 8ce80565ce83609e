import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type BurnSample, burnOf, withSample } from './burn.ts';
import { modelWindow, shortWindow } from './fixtures/accounts.ts';
import { SEEDED } from './fixtures/arbitraries.ts';

const samplesOf = (moves: number[]) =>
  moves.reduce<BurnSample[]>((samples, pct) => withSample(samples, { pct, requests: 1 }), []);
const burnAfter = (...moves: number[]) => burnOf({ five_hour: samplesOf(moves) }, shortWindow(0));

test('is assumed until it is measured, and a lone sample is believed only so far', () => {
  expect([burnAfter(), burnAfter(1.5), burnAfter(60)]).toEqual([1, 1.5, 2]);
});

test('leaves out a jump caused elsewhere', () => {
  expect(burnAfter(1, 1, 60, 1)).toBe(1);
});

test('follows a steeper pace within a few requests, and forgets an old one', () => {
  expect(burnAfter(...Array(9).fill(0), 5, 5, 5, 5)).toBe(5);
  expect(burnAfter(9, 9, 9, ...Array(12).fill(1))).toBe(1);
});

test("until it is measured, a model's own cap is taken to be as small as the five-hour window", () => {
  expect(burnOf({ five_hour: samplesOf([3, 3]) }, modelWindow(0))).toBe(3);
});

test('a steady burn seen through whole-percent readings is never taken for much less, let alone none', () => {
  const holds = (hundredths: number, start: number, requests: number) => {
    const read = (n: number) => Math.floor((start + n * hundredths) / 100);
    const burn = burnAfter(...Array.from({ length: requests }, (_, n) => read(n + 1) - read(n)));
    expect(burn).toBeGreaterThanOrEqual(hundredths / 100 / 3);
    expect(burn).toBeLessThanOrEqual(hundredths / 100 + 1);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 500 }), fc.nat(99), fc.integer({ min: 2, max: 40 }), holds), SEEDED);
});
