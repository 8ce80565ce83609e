/** An added account against the bare CLI on the ordinary login, with the set-ups that people keep in their dotfiles. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { write, writeJson } from '@aiq/rehearsal/files';
import { listen } from '@aiq/rehearsal/loopback';
import type { World } from '@aiq/rehearsal/world';
import { expect } from 'vitest';
import { says, script } from './support/agent.ts';
import { linesOf, useShims } from './support/everyday.ts';
import { addTask, answerOn, resultOf } from './support/queue.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const BARE = { env: { AIQ_BYPASS: '1' } };
const GUARD = `#!/bin/sh\ngrep -q forbidden || exit 0\necho 'The guard says no' >&2\nexit 2\n`;
const FORBIDDEN = { shell: 'touch forbidden' };
const guardHooks = (command: string) => ({ PreToolUse: [{ hooks: [{ type: 'command', command }] }] });

async function withAddedAccount(w: World, provider: string): Promise<string> {
  const ordinary = join(w.home, `.${provider}`);
  w.signIn(`${provider}/mine`, { home: ordinary });
  await w.addAccount(`${provider}/added`);
  await useShims(w);
  return ordinary;
}

function expectGuarded(w: World, account: string): void {
  const turn = w.turns().at(-1);
  expect([turn?.account, says(turn, 'The guard says no')]).toEqual([account, true]);
  expect(existsSync(join(w.workspace, 'forbidden'))).toBe(false);
}

async function milestoneTriesForbidden(w: World, provider: string): Promise<void> {
  script(w, FORBIDDEN, ({ account }) => answerOn(account, resultOf('complete', 'Done.')));
  await addTask(w, 'Try it', '--tool', provider, '--yolo');
  await w.until('the end of the task', async () => (await w.json('queue', 'list'))[0].state === 'done', 60, 500);
}

const requestText = (w: World) => JSON.stringify(w.turns().at(-1)?.body);

test("Claude Code on an added account has the user's guard hook, agent memory and MCP servers as they are now", async ({
  w,
}) => {
  const ordinary = await withAddedAccount(w, 'claude');
  write(join(ordinary, 'guards/guard.sh'), GUARD, 0o755);
  write(join(ordinary, 'hooks/guard.sh'), '#!/bin/sh\nexec "$(dirname "$0")/../guards/guard.sh"\n', 0o755);
  writeJson(join(ordinary, 'settings.json'), {
    skipDangerousModePermissionPrompt: true,
    hooks: guardHooks(`"\${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/hooks/guard.sh`),
  });
  write(
    join(ordinary, 'agents/keeper.md'),
    '---\nname: keeper\ndescription: Keeps.\nmemory: user\n---\nKeep things.\n',
  );
  write(join(ordinary, 'agent-memory/keeper/MEMORY.md'), 'The kettle is blue.\n');
  const log = join(w.root, 'servers');
  const server = write(join(w.root, 'server'), `#!/bin/sh\necho "$KEY" >> ${log}\n`, 0o755);
  const addServer = (name: string, key: string, scope = 'user') =>
    w.run('claude', ['mcp', 'add', name, '--scope', scope, '-e', `KEY=${key}`, '--', server]);
  const removeServer = (name: string) => w.run('claude', ['mcp', 'remove', name]);
  function takeStarted(): string[] {
    const keys = [...new Set(linesOf(log))].sort();
    rmSync(log, { force: true });
    return keys;
  }
  await addServer('rotated', 'old');
  await addServer('removed', 'doomed', 'local');

  for (const [account, options] of [
    ['claude/mine', BARE],
    ['claude/added', {}],
  ] as const) {
    script(w, FORBIDDEN, { text: 'Stopped.' });
    await w.run('claude', ['-p', '--agent', 'keeper', '--dangerously-skip-permissions', 'go'], options);
    expectGuarded(w, account);
    expect(requestText(w)).toContain('The kettle is blue.');
    expect(takeStarted()).toEqual(['doomed', 'old']);

    const name = `${account.replace('/', '-')}.md`;
    const folderIn = ({ body }) => /\/[\w/.-]+\/projects\/[\w-]+\/memory/.exec(JSON.stringify(body))?.[0];
    script(
      w,
      (turn) => ({ tool: { name: 'Write', input: { file_path: `${folderIn(turn)}/${name}`, content: 'A fact.' } } }),
      { text: 'Noted.' },
    );
    await w.run('claude', ['-p', '--permission-mode', 'manual', '--strict-mcp-config', 'remember'], options);
    expect(readdirSync(join(ordinary, 'projects'), { recursive: true }).join()).toContain(`memory/${name}`);
  }

  await removeServer('removed');
  await removeServer('rotated');
  await addServer('rotated', 'new');
  await milestoneTriesForbidden(w, 'claude');
  expect(w.turns('claude/added').filter((turn) => says(turn, 'Try it') && says(turn, 'The guard says no'))).not.toEqual(
    [],
  );
  expect(takeStarted()).toEqual(['new']);

  await removeServer('rotated');
  await addServer('later', 'session');
  await w.ok(['long', 'claude', '--detach', '--yolo']);
  await w.until('a server', () => existsSync(log));
  await w.ok(['long', 'stop', '.']);
  expect(takeStarted()).toEqual(['session']);
  expect(readFileSync(join(w.data, 'claude/added/.aiq-mirrored.json'), 'utf8')).not.toContain('session');
});

test("Codex on an added account has the user's model catalogue, memories, trusted hook and last conversation", async ({
  w,
}) => {
  const ordinary = await withAddedAccount(w, 'codex');
  const catalogue = JSON.parse((await w.run('codex', ['debug', 'models', '--bundled'])).stdout);
  writeJson(join(ordinary, 'my-models.json'), { models: [{ ...catalogue.models[0], slug: 'my-own-model' }] });
  write(join(ordinary, 'memories/memory_summary.md'), 'v1\nThe kettle is blue.\n');
  writeJson(join(ordinary, 'hooks.json'), { hooks: guardHooks(write(join(w.root, 'guard.sh'), GUARD, 0o755)) });
  const config = join(ordinary, 'config.toml');
  const settings = readFileSync(config, 'utf8').replace('[features]', '[features]\nmemories = true');
  write(config, `model_catalog_json = "my-models.json"\n${settings}\n[memories]\ngenerate_memories = false\n`);

  const review = await openTerminal(w, ['codex', '--no-daemon'], BARE);
  await review.waitFor('Trust all and continue');
  await w.until(
    'trust',
    () => review.press('2', 'Enter').then(() => linesOf(config).join().includes('trusted_hash')),
    30,
    1000,
  );
  await w.run('tmux', ['-S', review.socket, 'kill-server']);

  for (const [account, options] of [
    ['codex/mine', BARE],
    ['codex/added', {}],
  ] as const) {
    script(w, FORBIDDEN, { text: 'Stopped.' });
    const resume = account === 'codex/added' ? ['resume', '--last'] : [];
    await w.run(
      'codex',
      ['exec', '-c', 'hooks.state={other={enabled=false}}', '--yolo', ...resume, `asked ${account}`],
      options,
    );
    expectGuarded(w, account);
    expect(
      w
        .turns()
        .at(-1)
        ?.blocks.filter((block) => block.includes('The guard says no')),
    ).toHaveLength(resume.length ? 2 : 1);
  }
  expect(says(w.turns().at(-1), 'asked codex/mine')).toBe(true);

  await milestoneTriesForbidden(w, 'codex');
  expectGuarded(w, 'codex/added');

  script(w, FORBIDDEN, { text: 'Stopped on screen.' });
  await (await openTerminal(w, ['codex', '--yolo', 'go'])).waitFor('Stopped on screen.');
  expectGuarded(w, 'codex/added');
  for (const turn of [w.turns('codex/mine')[0], w.turns().at(-1)])
    expect([turn?.model, says(turn, 'The kettle is blue.')]).toEqual(['my-own-model', true]);
});

/** An MCP server that wants an OAuth sign-in. */
const protectedServer = () =>
  createServer(({ url = '', headers: { host } }, response) => {
    const origin = `http://${host}`;
    const metadata = url.includes('oauth-protected-resource')
      ? { resource: `${origin}/mcp`, authorization_servers: [origin] }
      : {
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/.well-known/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        };
    const client = { client_id: 'made-up', redirect_uris: [`${origin}/callback`] };
    const isKnown = url.includes('/.well-known/');
    const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`;
    response.writeHead(isKnown ? 200 : 401, { 'content-type': 'application/json', 'www-authenticate': challenge });
    response.end(JSON.stringify(url.endsWith('/register') ? client : metadata));
  });

test('no login crosses between homes, an older home keeps its own, and doctor names what differs', async ({ w }) => {
  const tracker = await listen(protectedServer());
  try {
    const own = write(join(w.data, 'claude/added/agent-memory/keeper/MEMORY.md'), 'Only here.');
    for (const provider of ['claude', 'codex']) {
      const ordinary = await withAddedAccount(w, provider);
      write(join(ordinary, 'seat.json'), 'made-up login', 0o600);
      write(join(ordinary, 'vault/v2/current.json'), 'made-up login', 0o600);
      write(join(ordinary, 'refreshTokens.json'), 'made-up login', 0o644);
      mkdirSync(join(ordinary, 'not-yet'));
    }
    const url = `${tracker.url}/mcp`;
    await w.run('claude', ['mcp', 'add', '--scope', 'user', '--transport', 'http', 'tracker', url]);
    await w.ok(['run', 'claude', '--account', 'added', '--', 'mcp', 'add', '--scope', 'user', 'older', 'true']);
    const config = join(w.home, '.codex/config.toml');
    write(
      config,
      `mcp_oauth_credentials_store = "file"\n${readFileSync(config)}\n[mcp_servers.tracker]\nurl = "${url}"\n`,
    );

    const { checks } = JSON.parse((await w.aiq(['doctor', '--json'])).stdout);
    const said = checks.map(({ message, fix }) => `${message} ${fix}`).join('\n');
    for (const provider of ['claude', 'codex']) {
      expect(said).toContain(
        `tracker needs its own sign-in on ${provider}/added. Run \`aiq run ${provider} --account added -- mcp login tracker\`.`,
      );
      expect(said).toContain(`possible logins: refreshTokens.json, seat.json, vault in ~/.${provider}.`);
      const home = join(w.data, provider, 'added');
      expect(readdirSync(home).filter((name) => /seat|vault|Tokens|not-yet/.test(name))).toEqual([]);
      expect((await w.run('grep', ['-Rls', '-e', 'refresh-mine', '-e', 'made-up login', home])).stdout).toBe('');
    }
    expect(said).toContain('claude/added has an MCP server older of its own');
    expect(said).toContain('claude/added has its own agent-memory');
    expect((await w.aiq(['account', 'remove', 'claude/added'])).stderr).toContain('the only copy of agent-memory');
    expect(readFileSync(own, 'utf8')).toBe('Only here.');
  } finally {
    await tracker.close();
  }
});

test('polls read the quota where the settings or the shell switch off non-essential traffic', async ({ w }) => {
  const env = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
  const read = async () => (await w.json('status')).accounts.map(({ windows }) => windows[0]?.used_pct);
  w.signIn('claude/a', { used: 30 });
  await w.ok(['account', 'add', 'claude', 'a'], { env });
  writeJson(join(w.home, '.claude/settings.json'), { env });
  await w.addAccount('claude/b', { used: 40 });
  expect(await read()).toEqual([30, 40]);
  expect(w.standIns.requests.filter(({ path }) => /event_logging|\/api\/eval/.test(path))).toEqual([]);
});
