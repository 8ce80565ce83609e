import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { identify, isAlive } from './process-identity.ts';

test('a process is alive under its own start only', () => {
  const self = identify(process.pid);
  expect(isAlive(self)).toBe(true);
  expect(isAlive({ pid: process.pid, start: identify(1).start })).toBe(false);
  for (const pid of [0, -1, 1.5, Number.NaN, 2 ** 30]) expect(identify(pid)).toBeNull();
});

test('a zombie is dead', async () => {
  const parent = spawn('sh', ['-c', 'sleep 60 & echo $!; exec sleep 61']);
  onTestFinished(() => void parent.kill());
  const pid = Number(String(await once(parent.stdout, 'data')));
  const ps = (column, of) => String(execFileSync('ps', ['-o', `${column}=`, '-p', String(of)])).trim();
  await expect.poll(() => ps('command', parent.pid), { timeout: 20_000 }).toBe('sleep 61');
  expect(identify(pid)).toEqual({ pid, start: expect.stringMatching(/\d$/) });
  process.kill(pid);
  await expect.poll(() => ps('stat', pid), { timeout: 20_000 }).toMatch(/^Z/);
  expect(identify(pid)).toBeNull();
});
