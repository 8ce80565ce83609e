import { mkdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { claudeProfile } from '../account/profile.ts';
import { sandbox } from '../fixtures/sandbox.ts';
import { projectFolder } from '../project.ts';
import { parseArgs } from './args.ts';
import { launch } from './launch.ts';
import { prepare } from './prepare.ts';

const TRUSTED = { hasTrustDialogAccepted: true };
const ID = '11111111-0000-4000-8000-000000000000';
const HOOKS = { Stop: [{ hooks: [{ type: 'command', command: 'mine' }] }] };

function account() {
  const box = sandbox();
  const { root, cwd, home, ordinary } = box;
  claudeProfile.linkHome(home);
  box.put('.claude.json', { projects: { [cwd]: TRUSTED } });
  const cli = { binary: 'claude', home, env: { IS_SANDBOX: '1' } };
  const setting = { cwd, hooksDir: '/my hooks', intent: NO_INTENT, args: [], siblings: [ordinary] };
  const request = {
    ...setting,
    cli,
    dir: root,
    notesDir: join(cwd, '.aiq'),
    models: { overrides: {} },
    conversation: null,
    prompt: null,
  };
  const read = (name) => JSON.parse(readFileSync(join(root, name), 'utf8'));
  return {
    ...box,
    read,
    obstacle: async (change) => (await prepare(cli, { ...setting, ...change })).obstacle,
    launch: async (change) => ({ ...(await launch({ ...request, ...change })), settings: read('settings.json') }),
  };
}

test('the environment loses billing routes and the marks of an outer CLI, and nothing else', () => {
  const kept = { ANTHROPIC_BASE_URL: 'u', HTTPS_PROXY: 'p', CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', HOME: '/h' };
  const env = {
    ...kept,
    ANTHROPIC_API_KEY: 'k',
    CLAUDE_CODE_USE_VERTEX: '1',
    ANTHROPIC_CUSTOM_HEADERS: 'X-Api-Key: k',
    CLAUDECODE: '1',
    CLAUDE_CONFIG_DIR: '/c',
  };
  expect(claudeProfile.environment(claudeProfile.ordinaryHome(kept), env)).toEqual(kept);
  expect(claudeProfile.environment(claudeProfile.ordinaryHome(env), env)).toEqual({ ...kept, CLAUDE_CONFIG_DIR: '/c' });
});

test("a launch keeps the user's settings, hooks and status line", async () => {
  const a = account();
  const command = `echo "it's $HOME"`;
  a.put('.claude/settings.json', { statusLine: { command: 'weaker' } });
  a.put('work/.claude/settings.local.json', { statusLine: { command, padding: 2 } });
  a.put('mine.json', { hooks: HOOKS, theme: 'dark', permissions: { deny: ['Edit(/x)', 'Read(//y)'] } });
  const { argv, env, settings } = await a.launch({
    args: ['--settings', '../mine.json', '--add-dir', 'd'],
    prompt: '-go',
  });
  expect(argv).toEqual(['claude', '--add-dir', 'd', '--settings', join(a.root, 'settings.json'), '--', '-go']);
  expect(env).toEqual({ IS_SANDBOX: '1' });
  expect(settings).toMatchObject({
    theme: 'dark',
    hooks: { Stop: [...HOOKS.Stop, { hooks: [{ command: '/my hooks/event.sh', args: ['Stop', 'gate'] }] }] },
    permissions: { deny: [`Edit(/${a.root}/x)`, 'Read(//y)'], allow: [`Edit(/${a.cwd}/.aiq/**)`] },
    statusLine: { padding: 2, refreshInterval: 1 },
    autoMemoryDirectory: join(a.home.shared, 'projects', projectFolder(a.cwd), 'memory'),
  });
  expect(split(settings.statusLine.command)).toEqual(['/my hooks/status-line.sh', command]);
  expect(settings).not.toHaveProperty('skipDangerousModePermissionPrompt');
  const bypass = await a.launch({ intent: { ...NO_INTENT, permission: 'bypass' } });
  expect(bypass.settings.skipDangerousModePermissionPrompt).toBe(true);
});

test('a conversation is forked or named once', async () => {
  const a = account();
  const flags = async (args, conversation) =>
    (await a.launch({ args: parseArgs(args, a.cwd, a.home).rest, conversation })).argv.slice(3);
  expect(await flags(['-r', ID, '--fork-session'], ID)).toEqual(['--resume', ID, '--fork-session']);
  expect(await flags(['-r', ID, '--fork-session'], 'the-fork')).toEqual(['--resume', 'the-fork']);
  expect(await flags(['--session-id', ID], null)).toEqual(['--session-id', ID]);
  a.put(`a/projects/${projectFolder(a.cwd)}/${ID}.jsonl`, '');
  expect(await flags(['--session-id', ID], null)).toEqual([]);
});

test("consent is carried for this folder only, under the CLI's lock", async () => {
  const a = account();
  a.put('.claude.json', {
    hasSeenAutoDefaultNudge: true,
    mcpServers: { one: 'theirs', two: 'theirs' },
    projects: { [a.cwd]: { ...TRUSTED, hasClaudeMdExternalIncludesApproved: true }, '/other': TRUSTED },
  });
  const own = { oauthAccount: {}, mcpServers: { one: 'ours' } };
  a.put('a/.claude.json', own);
  mkdirSync(join(a.home.dir, '.claude.json.lock'));
  const pending = a.obstacle();
  await new Promise(setImmediate);
  expect(a.read('a/.claude.json')).toEqual(own);
  a.put('a/.claude.json', { ...own, meanwhile: 1 });
  rmdirSync(join(a.home.dir, '.claude.json.lock'));
  expect(await pending).toBeNull();
  expect(a.read('a/.claude.json')).toEqual({
    oauthAccount: {},
    meanwhile: 1,
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    mcpServers: { one: 'ours', two: 'theirs' },
    projects: {
      [a.cwd]: { ...TRUSTED, hasClaudeMdExternalIncludesApproved: true, hasClaudeMdExternalIncludesWarningShown: true },
    },
  });
});

test('trust covers subfolders and worktrees, but no other repository', async () => {
  const a = account();
  a.put('work/sub/file', '');
  a.put('work/nested/.git/HEAD', '');
  a.put('work/.git/worktrees/tree/gitdir', join(a.root, 'tree/.git\n'));
  for (const name of ['tree', 'claimant']) a.put(`${name}/.git`, `gitdir: ${a.cwd}/.git/worktrees/tree\n`);
  for (const name of ['work/sub', 'tree']) expect(await a.obstacle({ cwd: join(a.root, name) })).toBeNull();
  for (const name of ['work/nested', 'claimant']) {
    expect((await a.obstacle({ cwd: join(a.root, name) })).reason).toContain('trust');
  }
});

test.each([
  ['work/.claude/settings.json', '{"secret":', 'dialog', 'not a JSON object'],
  ['.claude/settings.json', { disableAllHooks: true, hooks: HOOKS }, 'ruled-out', 'disableAllHooks'],
  ['a/remote-settings.json', { allowManagedHooksOnly: true }, 'ruled-out', 'remote-settings.json'],
  ['.claude/settings.json', { env: { CLAUDE_CODE_SAFE_MODE: '1' } }, 'ruled-out', 'CLAUDE_CODE_SAFE_MODE'],
  ['work/.mcp.json', { mcpServers: { db: {} } }, 'dialog', '"db"'],
  ['a/.claude.json', '{', 'dialog', '.claude.json'],
])('%s with %j is an obstacle', async (name, content, kind, words) => {
  const a = account();
  a.put(name, content);
  const obstacle = await a.obstacle();
  expect(obstacle).toEqual({ kind, reason: expect.stringContaining(words) });
  expect(obstacle.reason).not.toContain('secret');
});

test("disableAllHooks is lifted where it hides nothing of the user's but a status line", async () => {
  const a = account();
  a.put('.claude/settings.json', { disableAllHooks: true, statusLine: { command: 'mine' } });
  expect(await a.obstacle()).toBeNull();
  const { settings } = await a.launch();
  expect([settings.disableAllHooks, split(settings.statusLine.command).length]).toEqual([false, 1]);
});
