import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { describeJobs, mayBeUncounted } from './process-family.ts';

test('a job is named by its shell once its other processes have gone', async () => {
  const [shell, gone] = [spawn('sh', ['-c', 'echo up; read -r _; true']), spawn('true')];
  await Promise.all([once(shell.stdout, 'data'), once(gone, 'exit')]);
  const job = [shell, gone].map(({ pid }) => ({ pid, parent: shell.pid, group: shell.pid }));
  expect(describeJobs(job)).toEqual([`sh -c echo up; read -r _; true (pid ${shell.pid})`]);
  shell.stdin.end();
});

test('a command that started just after a count is not taken for something detached', () => {
  const [calledAt, countedAt] = [10_000, 10_200];
  const starts = [5000, 10_050, 10_190, 11_000, 60_000];
  expect(starts.filter((at) => mayBeUncounted(at, countedAt, calledAt))).toEqual([10_190, 11_000]);
  expect(starts.filter((at) => mayBeUncounted(at, 9000, calledAt))).toEqual(starts.slice(1));
});
