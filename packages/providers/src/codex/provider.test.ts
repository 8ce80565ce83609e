import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { codexExecutable } from './executable.ts';
import { put, scratch, scriptedCli } from './fixtures/support.ts';
import { ownHooks } from './long/hooks.ts';
import { overridesIn } from './overrides.ts';
import { codex } from './provider.ts';

const signedIn = { account: { type: 'chatgpt', email: 'a@example.com' }, requiresOpenaiAuth: true, userId: 'u' };
const slot = (usedPercent, windowDurationMins) => ({ usedPercent, windowDurationMins, resetsAt: 5 });

test('a poll tells windows by their length and believes a refusal over a rounded figure', async () => {
  const usage = {
    ordinaryUsageAllowed: false,
    rateLimits: { primary: slot(99, 10080), secondary: slot(7, 300), credits: { hasCredits: true, unlimited: false } },
    rateLimitsByLimitId: { big: { limitName: 'GPT-6.3-Astra', primary: slot(3, 300), secondary: null } },
  };
  const found = await codex.probe(scriptedCli({ 'account/read': signedIn, 'account/rateLimits/read': usage }));
  expect(found).toMatchObject({ login: 'ok', canBill: true });
  expect(found.windows.map(({ key, scope, usedPct, resetsAt }) => [key, scope, usedPct, resetsAt])).toEqual([
    ['five_hour:big', 0, 3, 5000],
    ['weekly', 'all', 100, 5000],
    ['five_hour', 'all', 7, 5000],
  ]);
});

test.each([
  ['signed-out', { ...signedIn, account: null }, ''],
  ['signed-out', 'Your access token could not be refreshed because your refresh token was revoked.', ''],
  ['signed-out', signedIn, 'GET url failed: 401 Unauthorized; body=secret'],
  ['ok', signedIn, 'GET url failed: 429 Too Many Requests; body=secret'],
  ['unknown', 'workspace routing discovery failed', ''],
  ['unknown', { secret: 1 }, ''],
  ['metered', { ...signedIn, account: { type: 'apiKey' } }, ''],
])('a poll finds the login %s from %j and %j', async (login, account, usage) => {
  const cli = scriptedCli({ 'account/read': account, 'account/rateLimits/read': usage });
  const found = await codex.probe(cli);
  expect(found).toMatchObject({ login, problem: expect.not.stringContaining('secret') });
  expect(found.windows).toBeUndefined();
});

test('a locked keyring or a missing CLI is no sign-out', async () => {
  const stderr = 'Error checking login status: failed to load CLI auth from keyring';
  const cli = scriptedCli({ 'account/read': { ...signedIn, account: null } }, stderr);
  expect((await codex.probe(cli)).login).toBe('unknown');
  expect((await codex.probe({ ...cli, binary: join(cli.root, 'none') })).login).toBe('unknown');
});

const listed = (key, fields = {}) => ({
  key,
  source: 'user',
  enabled: true,
  currentHash: 'h',
  trustStatus: 'untrusted',
  ...fields,
});
const ours = ownHooks('/a b/hooks').map(({ event, handler }) =>
  listed(event, { source: 'sessionFlags', command: handler.command }),
);
const settingIn = (cwd) => ({ cwd, hooksDir: '/a b/hooks', intent: NO_INTENT, args: [], siblings: [] });
const answers = (config, hooks) => ({ 'config/read': { config, layers: [] }, 'hooks/list': { data: [{ hooks }] } });

test.each([
  [{}, ours, undefined, true],
  [{ approval_policy: 'never' }, ours, undefined, false],
  [{}, ours.slice(1), 'ruled-out', true],
  [{}, [...ours, listed('/project/.codex/hooks.json:stop:0:0', { enabled: false })], 'dialog', true],
])('prepare under %j, case %#', async (config, hooks, kind, asks) => {
  const cwd = scratch();
  const cli = scriptedCli(answers({ ...config, projects: { [cwd]: { trust_level: 'trusted' } } }, hooks));
  const { obstacle, asksPermission } = await codex.long.prepare(cli, settingIn(cwd));
  expect([obstacle?.kind, asksPermission]).toEqual([kind, asks]);
});

test("an empty .git is no checkout, so it does not cut a folder off from its checkout's trust", async () => {
  const root = scratch();
  const cli = scriptedCli(answers({ projects: { [root]: { trust_level: 'trusted' } } }, ours));
  const obstacle = async () => (await codex.long.prepare(cli, settingIn(join(root, 'sub')))).obstacle;
  put(join(root, '.git/HEAD'), '');
  mkdirSync(join(root, 'sub/.git'), { recursive: true });
  expect(await obstacle()).toBeNull();
  put(join(root, 'sub/.git/HEAD'), '');
  expect((await obstacle()).reason).toContain('does not trust');
});

test("consent carries over from a sibling for the same hash and a worktree's main checkout, and no further", async () => {
  const root = scratch();
  const [home, sibling] = ['a', 'b'].map((name) => ({ dir: join(root, name), shared: root, implicit: false }));
  const key = ({ dir }, index) => `${dir}/hooks.json:stop:${index}:0`;
  put(join(root, 'tree/.git'), `gitdir: ${root}/main/.git/worktrees/tree\n`);
  const cli = { ...scriptedCli(answers({}, [...ours, ...[0, 1, 2].map((index) => listed(key(home, index)))])), home };
  const setting = { ...settingIn(join(root, 'tree')), siblings: [sibling] };
  expect((await codex.long.prepare(cli, setting)).obstacle.reason).toContain('does not trust');
  put(
    join(sibling.dir, 'config.toml'),
    `projects."${root}/main".trust_level = "trusted"
    [hooks.state]
    "${key(sibling, 0)}" = { trusted_hash = "h" }
    "${key(sibling, 1)}" = { trusted_hash = "h", enabled = false }
    "${key(sibling, 2)}" = { trusted_hash = "older" }`,
  );
  const { prepared } = await codex.long.prepare(cli, setting);
  expect(prepared.projects).toEqual({ [`${root}/main`]: { trust_level: 'trusted' } });
  expect([0, 1, 2].map((index) => prepared.hookState[key(home, index)])).toEqual([
    { trusted_hash: 'h' },
    { trusted_hash: 'h', enabled: false },
    undefined,
  ]);
});

const launch = (cli, request) =>
  codex.long.launch({
    ...settingIn('/project'),
    cli,
    notesDir: '/project/.aiq',
    models: { overrides: {}, offered: null },
    conversation: 'id',
    prompt: '-go',
    continuing: true,
    prepared: { hookState: { ours: {} }, projects: {}, catalogue: {}, defaultMode: { sandbox: 'read-only' } },
    ...request,
  });

test("a resume keeps the user's hooks, states its permissions, and starts no process", async () => {
  const cli = scriptedCli({});
  const native = ['-c', 'hooks.PreToolUse=[{matcher="x"}]', '-c', 'hooks.state.theirs={}', '--add-dir=d', '-ia.png'];
  const { argv } = await launch(cli, { args: codex.long.parseArgs(native, '/').rest });
  expect([...argv.slice(1, 3), ...argv.slice(-2)]).toEqual(['resume', 'id', '--', '-go']);
  expect(argv.join(' ')).toContain('--no-daemon --cd=/project --sandbox read-only');
  expect(argv.join(' ')).not.toMatch(/--add-dir|--image/);
  const { hooks } = overridesIn(argv.map((arg, i) => (argv[i - 1] === '-c' ? `--config=${arg}` : arg)));
  expect(hooks.PreToolUse).toMatchObject([
    { matcher: 'x' },
    { hooks: [{ command: "'/a b/hooks/event.sh' PreToolUse" }] },
    { matcher: '^request_user_input$' },
  ]);
  expect(Object.keys(hooks.state)).toEqual(['theirs', 'ours']);
  expect(readFileSync(cli.calls, 'utf8')).toBe('');
});

test.each([
  ['usage_limited', true, true],
  ['usage_limited', false, false],
  ['paused', true, false],
])('a %s goal, continuing %s, is revived: %s', async (status, continuing, revived) => {
  const cli = scriptedCli({ 'thread/goal/get': { goal: { status: 'usageLimited' } }, 'thread/goal/set': {} });
  new Database(join(cli.home.dir, 'goals_1.sqlite'))
    .exec(`CREATE TABLE thread_goals AS SELECT 'id' AS thread_id, '${status}' AS status`)
    .close();
  await launch(cli, { continuing });
  expect(readFileSync(cli.calls, 'utf8').includes('thread/goal/set')).toBe(revived);
});

test('a removed home still leads to its conversations, and has no login', async () => {
  const cli = scriptedCli({});
  const { dir, shared } = cli.home;
  put(join(shared, 'fast.config.toml'), 'a = 1');
  expect(codex.linkHome(cli.home)).toEqual([]);
  expect(readFileSync(join(dir, 'fast.config.toml'), 'utf8')).toBe('a = 1');
  for (const name of ['sessions/rollout.jsonl', 'auth.json']) put(join(dir, name), '{}');
  await codex.removeHome(cli);
  expect(readdirSync(dir)).toEqual(['archived_sessions', 'sessions']);
  expect(existsSync(join(dir, 'sessions/rollout.jsonl'))).toBe(true);
  expect(existsSync(join(shared, 'auth.json'))).toBe(false);
});

test('the environment names the home and loses only what would bill or mislead', () => {
  const kept = { HOME: '/h', OPENAI_API_KEY: 'k' };
  const dropped = [
    'CODEX_API_KEY',
    'CODEX_ACCESS_TOKEN',
    'OPENAI_IDENTITY_TOKEN_FILE',
    'CODEX_THREAD_ID',
    'CODEX_HOME',
  ];
  const env = { ...kept, ...Object.fromEntries(dropped.map((name) => [name, 'x'])) };
  expect(codex.environment(codex.ordinaryHome(kept), env)).toEqual(kept);
  expect(codex.environment({ dir: '/a', shared: '/s', implicit: false }, env)).toEqual({
    ...kept,
    CODEX_HOME: '/a',
    CODEX_SQLITE_HOME: '/s',
  });
});

test("npm's link and pnpm's launcher lead to the native executable, and a user's script does not", () => {
  const modules = join(import.meta.dirname, '../../../../node_modules');
  const bin = join(scratch(), 'bin');
  mkdirSync(bin);
  symlinkSync(join(modules, '@openai/codex/bin/codex.js'), join(bin, 'linked'));
  for (const binary of [join(bin, 'linked'), join(modules, '.bin/codex')]) {
    const { file, env } = codexExecutable({ binary, env: { A: '1' } });
    expect(file).toMatch(/\/vendor\/[^/]+\/bin\/codex$/);
    expect(env).toMatchObject({ A: '1', CODEX_MANAGED_BY_PNPM: '1' });
  }
  const binary = put(join(bin, 'own'), `#!/bin/sh\nexec nice ${modules}/@openai/codex/bin/codex.js "$@"\n`);
  expect(codexExecutable({ binary, env: {} })).toEqual({ file: binary, env: {} });
});
