/** No one fault stalls the daemon. */

import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { describe, expect } from 'vitest';
import { BOTH, killDaemon } from './support/agent.ts';
import { ROOT } from './support/checkout.ts';
import { exhaust, jobFinishes, untilSteps } from './support/checks.ts';
import { isRunning, linesOf, useScript } from './support/everyday.ts';
import { FAKE_CLAUDE, fakeSessions, useFakeClaude } from './support/fake-claude.ts';
import { useAiq } from './support/released.ts';
import { test } from './support/test.ts';

/** Root reads any file, unless it gives that right up. */
const AS_A_USER = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];

describe.for(BOTH)('on %s', (provider) => {
  test('a transcript that cannot be read hides no limit, and keeps no daemon from starting', async ({ w }) => {
    const start = () => w.run(AS_A_USER[0], [...AS_A_USER.slice(1), 'aiq', 'daemon', 'start']);
    w.job.steps = 7;
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${provider}/b`);
    await start();
    await w.startLong(`${provider}/a`);
    await untilSteps(w, 2);
    const { conversation } = await w.session();
    const transcripts = readdirSync(w.home, { recursive: true }).filter((name) =>
      name.endsWith(`${conversation}.jsonl`),
    );
    expect(transcripts).toHaveLength(1);
    chmodSync(join(w.home, transcripts[0]), 0o200);
    await killDaemon(w);
    expect(await start()).toMatchObject({ code: 0 });
    exhaust(w, `${provider}/a`);
    await jobFinishes(w);
    expect((await w.session()).account).toBe(`${provider}/b`);
  });
});

test('the sockets, the lock and the hooks come back after a clean-up, and a session can be stopped', async ({ w }) => {
  const [agent] = await fakeSessions(w, 1);
  const { pid } = await w.json('daemon', 'status');
  const names = ['daemon.sock', 'tmux.sock', 'daemon.lock', 'daemon.pid', 'hooks'];
  for (const name of names) rmSync(join(w.data, name), { recursive: true });
  await w.until('files', () => names.every((name) => existsSync(join(w.data, name))));
  rmSync(join(w.data, 'daemon.sock'));
  await w.ok(['long', 'stop', '.']);
  expect([isRunning(agent.pid), (await w.json('daemon', 'status')).pid]).toEqual([false, pid]);
});

test('a daemon that has lost its lock to another gives way', async ({ w }) => {
  await w.ok(['daemon', 'start']);
  const { pid } = await w.json('daemon', 'status');
  process.kill(pid, 'SIGSTOP');
  for (const name of ['daemon.sock', 'daemon.lock', 'daemon.pid']) rmSync(join(w.data, name));
  await w.ok(['daemon', 'start']);
  process.kill(pid, 'SIGCONT');
  await w.until('its exit', () => !isRunning(pid));
  expect(await w.json('daemon', 'status')).toMatchObject({ running: true });
});

test('a frozen daemon is named by every command, and a restart replaces it', async ({ w }) => {
  const [agent] = await fakeSessions(w, 1);
  const { pid } = await w.json('daemon', 'status');
  process.kill(pid, 'SIGSTOP');
  const results = await Promise.all(
    [
      ['long', 'stop', '.'],
      ['daemon', 'status'],
      ['long', 'list'],
    ].map((args) => w.aiq(args)),
  );
  for (const { stdout, stderr } of results) expect(stdout + stderr).toContain('does not answer. `aiq daemon restart`');
  expect(results.map(({ code }) => code)).toEqual([1, 1, 0]);
  await w.ok(['daemon', 'restart']);
  expect([isRunning(pid), isRunning(agent.pid)]).toEqual([false, true]);
  await w.ok(['long', 'stop', '.']);
});

test("a session's proxy leaves the daemon's polls when the session does", async ({ w }) => {
  useFakeClaude(w);
  const log = join(w.root, 'polls');
  const record = `[ "$1" != auth ] || echo "\${MY_PROXY-none}" >> '${log}'; exec '${FAKE_CLAUDE}' "$@"`;
  useScript(w, 'claude', record, '[poll]\ninterval_seconds = 1');
  await w.addAccount('claude/a');
  const pollsThrough = (proxy) =>
    w.until(`polls through ${proxy}`, () => `${linesOf(log).slice(-2)}` === `${proxy},${proxy}`);
  // This command also starts the daemon.
  await w.startLong('claude/a', [], { env: { MY_PROXY: 'first' } });
  await pollsThrough('first');
  await w.ok(['long', 'stop', '.']);
  await pollsThrough('none');
  await w.startLong('claude/a', [], { env: { MY_PROXY: 'second' } });
  await pollsThrough('second');
  await w.ok(['long', 'stop', '.']);
  await pollsThrough('none');
});

test('an installation that is moved keeps working, and keeps a bounded cache', async ({ w }) => {
  const [first, second] = ['first', 'second'].map((name) => join(w.root, name));
  for (const name of ['bin', 'hooks', 'packages', 'scripts', 'package.json', 'tsconfig.base.json'])
    cpSync(join(ROOT, name), join(first, name), { recursive: true, verbatimSymlinks: true });
  mkdirSync(join(first, 'node_modules'));
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((name) => name !== 'better-sqlite3'))
    symlinkSync(join(ROOT, 'node_modules', name), join(first, 'node_modules', name));
  for (const part of ['package.json', 'lib', 'build/Release/better_sqlite3.node'])
    cpSync(join(ROOT, 'node_modules/better-sqlite3', part), join(first, 'node_modules/better-sqlite3', part), {
      recursive: true,
    });
  useAiq(w, join(first, 'bin/aiq.cjs'));
  await w.ok(['long', 'list']);

  renameSync(first, second);
  for (let n = 0; n < 150; n++) write(join(second, `dist/compiled/old-${n}`), '');
  useAiq(w, join(second, 'bin/aiq.cjs'));
  await w.ok(['queue', 'list']);
  expect(readdirSync(join(second, 'dist/compiled'))).toHaveLength(100);
  await w.ok(['daemon', 'start']);
});
