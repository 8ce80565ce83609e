import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { startChat } from './support/agent.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const listed = async (w) => Object.fromEntries((await w.json('account', 'list')).map((row) => [row.id, row]));

async function refused(w, words: string[], code: number, text: string) {
  expect(await w.aiq(['account', ...words]), words.join(' ')).toMatchObject({
    code,
    stderr: expect.stringContaining(text),
  });
}

test('a signed-in home is adopted as it is, and bad input adds nothing', async ({ w }) => {
  const elsewhere = join(w.root, 'my homes/codex');
  await w.addAccount('codex/a', { home: elsewhere });
  w.signIn('claude/me', { home: join(w.home, '.claude') });
  expect(await w.ok(['account', 'add', 'Claude', 'me', '--current'])).toMatch(
    /^claude\/me is signed in as me@example.com .*\n$/,
  );
  w.signIn('codex/a', { home: join(w.data, 'codex/twin') });
  expect(await w.ok(['account', 'add', 'codex', 'twin'])).toContain('same login as codex/a');
  expect(realpathSync(join(elsewhere, 'config.toml'))).toBe(join(w.home, '.codex/config.toml'));

  for (const name of ['../up', 'a b', '.hidden', 'x'.repeat(65)])
    await refused(w, ['add', 'codex', name], 78, 'cannot name');
  await refused(w, ['add', 'copilot', 'x'], 78, 'no provider');
  await refused(w, ['add', 'codex', 'A'], 1, 'codex/a exists already');
  await refused(
    w,
    ['add', 'codex', 'x', '--home', elsewhere],
    1,
    'home of codex/a. To call it x, run `aiq account rename codex/a x`',
  );
  await refused(w, ['add', 'codex', 'x', '--home', 'README.md'], 78, 'not a folder');
  await refused(w, ['add', 'codex', 'x', '--home', ''], 78, 'needs a folder');
  await refused(w, ['add', 'codex', 'x', '--home', elsewhere, '--current'], 78, 'not both');
  await refused(w, ['disable', 'nobody'], 78, 'account-not-found');
  expect(Object.keys(await listed(w))).toEqual(['claude/me', 'codex/a', 'codex/twin']);

  await w.ok(['account', 'disable', 'twin']);
  expect(await w.ok(['account', 'list'])).toMatch(/codex\/twin .*disabled, same login as codex\/a/);
  await w.ok(['account', 'enable', 'codex', 'twin']);
  expect((await listed(w))['codex/twin']).toMatchObject({ enabled: true, login: 'ok', email: 'a@example.com' });

  for (const id of ['claude/me', 'codex/a']) await w.ok(['account', 'remove', id]);
  expect([join(w.home, '.claude/.credentials.json'), join(elsewhere, 'auth.json')].map(existsSync)).toEqual([
    true,
    true,
  ]);
});

test("a new home gets the vendor's own sign-in, and one that does not finish can be tried again", async ({ w }) => {
  const terminal = await openTerminal(w, ['aiq', 'account', 'add', 'claude', 'new']);
  await terminal.waitFor(/Signing claude\/new in[\s\S]*https:\/\/\S+oauth/);
  await terminal.press('C-c');
  expect(await terminal.exit()).not.toBe(0);
  expect((await listed(w))['claude/new'].login).toBe('signed-out');

  // No stand-in issues logins, so here the CLI's sign-in alone is played, by putting a signed-in home's file in place.
  await w.addAccount('codex/a');
  const real = (await w.run('sh', ['-c', 'command -v codex'])).stdout.trim();
  const script = `#!/bin/sh
[ "$*" = "login --device-auth" ] || [ "$*" = login ] || exec '${real}' "$@"
exec cp '${w.root}/issued/auth.json' "$CODEX_HOME"`;
  w.configure(`[providers.codex]\nbinary = "${write(join(w.root, 'codex-with-login'), script, 0o755)}"`);
  await refused(w, ['add', 'codex', 'b'], 1, '`aiq account login codex/b` tries again');
  w.signIn('codex/b', { home: join(w.root, 'issued') });
  expect(await w.ok(['account', 'login', 'b'])).toContain('codex/b is signed in as b@example.com');
});

test('a rename keeps the login, readings and pin, and lets no rule lapse', async ({ w }) => {
  await w.addAccount('codex/a', { used: 40 });
  await w.addAccount('codex/other');
  const rules = (id: string) =>
    `[accounts."${id}"]\nreserve_pct = 20\n[workspaces."${w.workspace}"]\naccounts = ["${id}"]`;
  w.configure(rules('codex/a'));
  await refused(w, ['use', 'other'], 78, 'does not allow codex/other');
  await w.ok(['account', 'use', 'a']);
  await refused(w, ['rename', 'a', 'b'], 78, `[accounts."codex/a"] and [workspaces."${w.workspace}"]`);
  await refused(w, ['rename', 'a', 'Other'], 1, 'codex/other exists already');
  await refused(w, ['rename', 'a', 'claude/b'], 78, 'cannot name');

  w.configure(rules('codex/b'));
  await w.ok(['account', 'rename', 'codex', 'a', 'b']);
  expect((await w.json('status')).accounts).toMatchObject([
    { id: 'codex/b', name: 'b', pinned: true, reserve_pct: 20, windows: [{ used_pct: 40 }, {}] },
    { id: 'codex/other', eligible: false, reason: 'not allowed in this workspace' },
  ]);
  expect(await w.ok(['account', 'use', '--clear'])).toContain('codex/b is no longer pinned');
  expect(await w.ok(['account', 'use'])).toContain('No account is pinned');

  w.signIn('codex/second', { home: join(w.data, 'codex/a~2') });
  expect(await w.ok(['account', 'add', 'codex', 'a'])).toContain('second@example.com');
  await w.ok(['account', 'remove', 'a']);
  w.ledger('codex/a').fiveHour.used = 55;
  expect(await w.ok(['account', 'poll', 'b'])).toContain('55% used');
  expect((await listed(w))['codex/b']).toMatchObject({ email: 'a@example.com', home: join(w.data, 'codex/a') });
  w.ledger('codex/a').usageError = 500;
  expect(await w.aiq(['account', 'poll', 'b'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/55% used[\s\S]*answered 500/),
  });
});

for (const [provider, login, settings] of [
  ['claude', '.credentials.json', 'settings.json'],
  ['codex', 'auth.json', 'config.toml'],
]) {
  test(`removing a ${provider} account spares shared data, and its conversation resumes on another`, async ({ w }) => {
    const [a, b] = [`${provider}/a`, `${provider}/b`];
    for (const id of [a, b]) await w.addAccount(id);
    w.override = () => ({ text: 'The password is marzipan.' });
    await startChat(w, a);
    await w.until('an idle agent', async () => w.turns(a).length > 0 && (await w.session())?.state === 'idle', 60);
    await refused(w, ['remove', a], 1, `An agent is running on ${a}`);
    await refused(w, ['rename', a, 'c'], 1, 'aiq long stop');
    await w.ok(['long', 'stop', '.']);

    const shared = join(w.home, `.${provider}`);
    const snapshot = () => [
      readdirSync(shared).filter((name) => !/sqlite/.test(name)),
      readFileSync(join(shared, settings), 'utf8'),
    ];
    const before = snapshot();
    await w.ok(['account', 'remove', a]);
    expect(existsSync(join(w.data, a, login))).toBe(false);
    expect(snapshot()).toEqual(before);

    await w.ok(['long', 'resume', '--detach', '--task', 'What was the password?']);
    const turn = await w.until('a resumed turn', () => w.turns(b)[0], 60);
    expect(JSON.stringify(turn)).toContain('marzipan');
  });
}
