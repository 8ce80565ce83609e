import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../fixtures/arbitraries.ts';
import { DEFAULT_POLICY } from '../policy.ts';
import { firstCheckOf } from './check.ts';
import { addCall, addPoints, beginSurvey, endSurvey, newProgress } from './progress.ts';

const steps = (keys: number) =>
  fc.array(fc.record({ key: fc.nat(keys - 1), points: fc.double({ min: 0, max: 1.5, noNaN: true }) }), {
    minLength: 300,
    maxLength: 300,
  });

/** The points spent when aiq gave up, or null. */
function play(calls, treeAt: (n: number) => string | null): number | null {
  const progress = newProgress(['start']);
  let spent = 0;
  for (const [n, { key, points }] of calls.entries()) {
    addPoints(progress, points);
    addCall(progress, { key: String(key), words: '' });
    spent += points;
    if (beginSurvey(progress, DEFAULT_POLICY) && endSurvey(progress, treeAt(n), DEFAULT_POLICY) === 'give-up')
      return spent;
  }
  return null;
}

const total = (calls) => calls.reduce((sum, { points }) => sum + points, 0);

test.each([
  [3, 25],
  [100_000, 100],
])('any order of %d calls that change nothing costs at most %d points', (keys, most) => {
  const isBounded = (calls) => (play(calls, () => 'start') ?? total(calls)) <= most;
  fc.assert(fc.property(steps(keys), isBounded), SEEDED);
});

test('an edit that is undone and redone is no progress', () => {
  const calls = Array.from({ length: 100 }, (_, n) => ({ key: n % 2, points: 1 }));
  expect(play(calls, (n) => (n % 2 ? 'start' : 'edited'))).toBeLessThanOrEqual(28);
});

test('a loop that only writes its log anew is a loop, and other work with the same effect is not', () => {
  const calls = (keys: number) => Array.from({ length: 100 }, (_, n) => ({ key: n % keys, points: 1 }));
  expect(play(calls(1), (n) => `same sizes:${n}`)).toBeLessThanOrEqual(28);
  expect(play(calls(100), (n) => `same sizes:${n}`)).toBeNull();
});

test('an agent is never stopped while the tree changes, or while no fingerprint can be taken', () => {
  const goesOn = (calls) => play(calls, (n) => `tree ${n >> 2}`) === null && play(calls, () => null) === null;
  fc.assert(fc.property(steps(3), goesOn), SEEDED);
});

test.each([
  [127, 'sh: 1: pytset: not found', 'cannot-run'],
  [1, 'npm error Missing script: "tset"', 'cannot-run'],
  [2, 'sh: 1: Syntax error: Unterminated quoted string', 'cannot-run'],
  [1, '3 tests failed: file not found', 'fails'],
  [1, 'Unknown command: "tset"', 'cannot-run'],
  [1, '/usr/bin/python3: No module named pytset', 'cannot-run'],
  [1, "Error: Cannot find module '/w/chekc.js'\n  requireStack: []", 'cannot-run'],
  [1, "Error: Cannot find module './streams'\n  requireStack: [ '/w/test.js' ]", 'fails'],
  [1, "ModuleNotFoundError: No module named 'streams'", 'fails'],
  [0, '', 'passes'],
])('a first check that exits with %d and says %j %s', (exitCode, output, outcome) => {
  expect(firstCheckOf({ ok: exitCode === 0, exitCode, timedOut: false, output }).outcome).toBe(outcome);
});
