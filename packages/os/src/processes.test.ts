import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { commandOf, identify, USES_PROC } from './process-identity.ts';
import { hasVariable, listProcesses, parsePs } from './processes.ts';

test('describes a real process with an awkward name', async () => {
  const dir = mkdtempSync(`${tmpdir()}/processes-`);
  const program = `${dir}/a) Z 1 (b`;
  symlinkSync(process.execPath, program);
  const before = Date.now();
  const env = { PATH: process.env.PATH, TOKEN: 'abc' };
  const terminal = spawn(program, ['-e', 'setInterval(Date,1000)'], { env });
  const { pid } = terminal;
  onTestFinished(() => {
    terminal.kill('SIGKILL');
    rmSync(dir, { recursive: true });
  });
  await expect.poll(() => commandOf(pid), { timeout: 20_000 }).toBe(`${program} -e setInterval(Date,1000)`);
  const found = (await listProcesses()).find((each) => each.pid === pid);
  const facts = { parent: process.pid, group: pid, tty: terminal.ptsName, ignoresHangup: false, leadsSession: true };
  expect(found).toMatchObject({ ...identify(pid), ...facts });
  expect(found.startedAt).toBeGreaterThan(before - 2000);
  expect(found.startedAt).toBeLessThan(Date.now() + 2000);
  // The ps of Linux is asked for no environment, which is how macOS shows Apple's own programs.
  expect(hasVariable(found, 'TOKEN', 'abc')).toBe(USES_PROC || process.platform === 'darwin');
  expect([hasVariable(found, 'TOKEN', 'ab'), hasVariable(found, 'OKEN', 'abc')]).toEqual([false, false]);
});

test.skipIf(!USES_PROC)('sees nohup, and forgets a process that has ended', async () => {
  const pid = Number(execFileSync('sh', ['-c', 'nohup sleep 60 >/dev/null 2>&1 & echo $!']));
  const find = async () => (await listProcesses()).find((each) => each.pid === pid);
  await expect.poll(find, { timeout: 20_000 }).toMatchObject({ ignoresHangup: true });
  process.kill(pid);
  await expect.poll(find, { timeout: 20_000 }).toBeUndefined();
  expect(commandOf(pid)).toBe('');
});

test('reads a listing in the layout of macOS', () => {
  const rows = parsePs(`    1     0     1 ??       Ss   Mon Jan  4 08:00:00 2027     /sbin/launchd
  300   812   811 ??       S    Tue Jan 12 23:59:59 2027     worker _=/opt/worker
  812     1   811 ttys003  SN+  Tue Jan 12 23:59:58 2027     node db.js _=/usr/bin/nohup A=b
  813   812   811 ttys003  Z+   Tue Jan 12 23:59:58 2027     <defunct>
torn 12`);
  expect([...rows.values()].map(({ process: p }) => [p.pid, p.tty, p.ignoresHangup, p.startedAt])).toEqual([
    [1, null, false, Date.UTC(2027, 0, 4, 8)],
    [300, null, true, Date.UTC(2027, 0, 12, 23, 59, 59)],
    [812, '/dev/ttys003', true, Date.UTC(2027, 0, 12, 23, 59, 58)],
  ]);
});
