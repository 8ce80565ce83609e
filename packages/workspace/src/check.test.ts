import { PATIENT, sandbox } from '@aiq/os/fixtures/sandbox';
import { identify } from '@aiq/os/process-identity';
import { expect, test } from 'vitest';
import { runCheck } from './check.ts';

const env = { PATH: process.env.PATH, WORD: 'given' };
const check = (command, more = {}) =>
  runCheck({ command, cwd: '/', env, timeoutMs: 50_000, signal: new AbortController().signal, ...more });
const gone = (pid) => expect.poll(() => identify(Number(pid)), PATIENT).toBeNull();

test('gives the exit code and both streams in order, without colour, stdin or the daemon’s variables', async () => {
  const command = `cat; echo $WORD$VITEST; printf '\\033[31mred\\033[0m\n' >/dev/stderr; pwd; wait; exit 3`;
  expect(await check(command)).toEqual({ ok: false, exitCode: 3, timedOut: false, output: 'given\nred\n/\n' });
  expect(await check('true')).toEqual({ ok: true, exitCode: 0, timedOut: false, output: '' });
  expect(await check('kill -KILL 0')).toMatchObject({ ok: false, exitCode: null });
  expect((await check('true', { cwd: '/absent' })).output).toMatch(/could not start.*absent/s);
});

test('keeps only the end of a flood, in whole characters', async () => {
  const { output } = await check('yes 😀 | head -n 10000000; echo end');
  expect(output).toBe(`\n${'😀\n'.repeat(818)}end\n`);
});

test('a background job neither holds up the result nor outlives it', async () => {
  for (const redirect of ['', '>/dev/null 2>&1']) {
    const { ok, output } = await check(`sleep 300 ${redirect} & echo $!`);
    expect([ok, Number(output) > 0]).toEqual([true, true]);
    await gone(output);
  }
});

test('a process that left the group and holds the pipe does not hold up the result', async () => {
  const script = `const c = child_process.spawn("sleep", ["300"], { detached: true, stdio: "inherit" }); c.unref(); c.pid`;
  const { ok, output } = await check(`'${process.execPath}' -p '${script}'`);
  expect([ok, Number(output) > 0]).toEqual([true, true]);
  process.kill(Number(output));
});

test('a check that runs out of time fails, even if it then exits with 0', async () => {
  const result = await check('trap "exit 0" TERM; sleep 300 & wait', { timeoutMs: 200 });
  expect(result).toMatchObject({ ok: false, exitCode: null, timedOut: true });
});

test('an abort ends even a group that ignores SIGTERM', async () => {
  const box = sandbox();
  const controller = new AbortController();
  const result = check('trap "" TERM; sleep 300 & echo $! >pid; wait', { cwd: box.home, signal: controller.signal });
  await expect.poll(() => box.read('pid'), PATIENT).not.toBe('');
  controller.abort();
  expect(await result).toMatchObject({ ok: false, exitCode: null, timedOut: false });
  await gone(box.read('pid'));
  expect((await check('echo ran', { signal: controller.signal })).output).toBe('');
});

test('the check dies with a daemon that is killed', async () => {
  const box = sandbox();
  const options = JSON.stringify({ command: 'sleep 300 & echo $! >pid; wait', cwd: box.home, env, timeoutMs: 300_000 });
  const daemon = box.runScript(
    import.meta.dirname,
    `import { runCheck } from './check.ts'; await runCheck({ ...${options}, signal: new AbortController().signal });`,
  );
  await expect.poll(() => identify(Number(box.read('pid'))), PATIENT).not.toBeNull();
  daemon.kill();
  await gone(box.read('pid'));
});

test('a check runs where its TMPDIR is gone, and one that dies of a signal says so', async () => {
  const gone = { env: { ...env, TMPDIR: '/no/such/folder', dir: 'mine' } };
  expect(await check('echo $dir', gone)).toMatchObject({ ok: true, output: 'mine\n' });
  expect(await check('kill -SEGV $$')).toMatchObject({ ok: false, output: expect.stringContaining('SIGSEGV') });
});
