import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI_DIR } from './support/checkout.ts';
import { standIn } from './support/machine.ts';
import { test } from './support/test.ts';

const ids = async (w) => (await w.json('account', 'list')).map(({ id }) => id);

test('--browser and --device-auth choose the way to sign in, whatever the machine seems to have', async ({ w }) => {
  expect((await w.run('codex', ['login', '--help'])).stdout).toContain('--device-auth');
  // No stand-in issues logins, so each sign-in fails.
  const calls = standIn(w, 'codex', `case $* in login | 'login --'*) exit 1 ;; esac; exec '${CLI_DIR}/codex' "$@"`);
  const attempt = async (words: string[], env = {}) => {
    const { stderr } = await w.aiq(['account', ...words], { env });
    return [calls().findLast((call) => /^login( --|$)/.test(call)), /With (\S+)/.exec(stderr)?.[1]];
  };
  const [BROWSER, DEVICE] = [
    ['login', '--device-auth'],
    ['login --device-auth', '--browser'],
  ];
  const overSsh = { SSH_CONNECTION: 'x' };
  expect(await attempt(['add', 'codex', 'a', '--browser'], overSsh)).toEqual(BROWSER);
  expect(await attempt(['login', 'a'], overSsh)).toEqual(DEVICE);
  expect(await attempt(['login', 'a'], { DISPLAY: ':0' })).toEqual(BROWSER);
  expect(await attempt(['login', 'a', '--device-auth'], { DISPLAY: ':0' })).toEqual(DEVICE);
  expect((await w.aiq(['account', 'add', 'codex', 'b', '--browser', '--device-auth'])).code).toBe(78);
  expect(await ids(w)).toEqual(['codex/a']);
});

test('`add --current` with no login and no terminal starts no sign-in, and leaves nothing', async ({ w }) => {
  for (const [provider, ...status] of [
    ['claude', 'auth', 'status'],
    ['codex', 'login', 'status'],
  ]) {
    expect((await w.run(provider, status)).code).toBe(1);
    expect(await w.aiq(['account', 'add', provider, 'me', '--current'])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('is not signed in, so there is no login to adopt'),
    });
    expect(existsSync(join(w.data, provider))).toBe(false);
  }
  expect(await ids(w)).toEqual([]);
});

test('a provider that is only among the defaults is adopted once it is signed in, and not before', async ({ w }) => {
  w.override = () => ({ text: 'Hello.' });
  const run = () => w.aiq(['run', 'auto', '-p', 'Say hello.']);
  const start = () => w.aiq(['long', 'auto', '--detach']);
  for (const { code, stderr } of [await run(), await start()])
    expect([code, stderr]).toEqual([78, expect.stringContaining('aiq account add')]);
  expect(await ids(w)).toEqual([]);

  w.signIn('claude/me', { home: join(w.home, '.claude') });
  expect(await start()).toMatchObject({ code: 0 });
  expect(await run()).toMatchObject({ code: 0, stdout: 'Hello.\n' });
  await w.ok(['queue', 'pause']);
  await w.ok(['queue', 'add', 'Tidy up']);
  expect(await ids(w)).toEqual(['claude/default']);
  expect(await w.ok(['status'])).not.toMatch(/needs you|codex/);

  w.signIn('codex/me', { home: join(w.home, '.codex') });
  await w.ok(['queue', 'add', 'Tidy up']);
  expect(await ids(w)).toEqual(['claude/default', 'codex/default']);
});
