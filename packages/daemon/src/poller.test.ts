import { MINUTE, SECOND } from '@aiq/core/time';
import { expect, test } from 'vitest';
import { nextPoll } from './poller.ts';

const due = (changes) => nextPoll({ polledAt: 0, pollFailures: 0, login: 'ok', windows: [], ...changes }, 5 * MINUTE);

test('an account is polled at its interval, and just after a reset', () => {
  expect([due({}), due({ windows: [{ resetsAt: MINUTE }] })]).toEqual([5 * MINUTE, MINUTE + 4 * SECOND]);
});

test('a failing poll backs off, and is never given up', () => {
  expect([1, 2, 3, 99].map((pollFailures) => due({ pollFailures }) / SECOND)).toEqual([30, 60, 120, 600]);
});
