import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { describeJobs } from './process-family.ts';

test('a job is named by its shell once its other processes have gone', async () => {
  const [shell, gone] = [spawn('sh', ['-c', 'echo up; read -r _; true']), spawn('true')];
  await Promise.all([once(shell.stdout, 'data'), once(gone, 'exit')]);
  const job = [shell, gone].map(({ pid }) => ({ pid, parent: shell.pid, group: shell.pid }));
  expect(describeJobs(job)).toEqual([`sh -c echo up; read -r _; true (pid ${shell.pid})`]);
  shell.stdin.end();
});
