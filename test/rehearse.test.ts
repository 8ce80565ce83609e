import { expect } from 'vitest';
import { test } from './support/test.ts';

test('the rehearsal plays a whole night and passes', async ({ w }) => {
  const { code, stdout, stderr } = await w.aiq(['rehearse']);
  expect(code, stdout + stderr).toBe(0);
  for (const act of [/wrap/i, /codex/i, /reset/i, /Shall I go on/, /one commit on a new branch/])
    expect(stdout).toMatch(act);
  expect(w.standIns.requests).toEqual([]);
});
