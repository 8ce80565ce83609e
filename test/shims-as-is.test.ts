/** A shim never breaks a CLI that worked. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TOKEN_PREFIX } from '@aiq/rehearsal/claude/home';
import { tokensFor } from '@aiq/rehearsal/codex/home';
import { write, writeJson } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { useScript, useShims } from './support/everyday.ts';
import { test } from './support/test.ts';

test('with no added account, each way to sign in works through a shim as it does without', async ({ w }) => {
  w.override = ({ account }) => ({ text: `Served by ${account}.` });
  const bare = { PATH: w.env.PATH };
  await useShims(w);
  async function expectServed(account: string, [name = '', ...args]: string[], env = {}) {
    for (const path of [bare, {}]) {
      const result = await w.run(name, args, { env: { ...env, ...path } });
      expect(result).toMatchObject({ code: 0, stdout: `Served by ${account}.\n` });
      expect(result.stderr).not.toContain('aiq:');
    }
  }
  await expectServed('claude/token', ['claude', '-p', 'hi'], { CLAUDE_CODE_OAUTH_TOKEN: `${TOKEN_PREFIX}token` });
  writeJson(join(w.home, '.claude/settings.json'), { apiKeyHelper: `echo ${TOKEN_PREFIX}helper` });
  await expectServed('claude/helper', ['claude', '-p', 'hi']);

  const key = tokensFor('key').access_token;
  await expectServed('codex/key', ['codex', 'exec', 'hi'], { CODEX_API_KEY: key });
  expect((await w.json('status')).accounts).toEqual([]);
  writeJson(join(w.home, '.codex/auth.json'), { auth_mode: 'apikey', OPENAI_API_KEY: key });
  // This adopts the login as `default`, which the user did not add.
  expect((await w.aiq(['run', 'codex', '--', 'exec', 'hi'])).code).toBe(78);
  await expectServed('codex/key', ['codex', 'exec', 'hi']);
});

const REPORT = `echo "$$ \${CLAUDE_CODE_USE_BEDROCK:-direct} \${ANTHROPIC_API_KEY:-no-key} $NODE_EXTRA_CA_CERTS$AIQ_EXTRA_CA_CERTS"`;

test('a shim keeps every variable until there is routing, then names what it drops and never changes the service', async ({
  w,
}) => {
  const real = (await w.run('sh', ['-c', 'command -v claude'])).stdout.trim();
  const script = `case $* in *hello*) ${REPORT} ;; *) exec ${real} "$@" ;; esac`;
  useScript(w, 'claude', script);
  await useShims(w);
  const certificates = w.env.NODE_EXTRA_CA_CERTS;
  const [bedrock, key] = [{ CLAUDE_CODE_USE_BEDROCK: '1' }, { ANTHROPIC_API_KEY: 'made-up' }];
  const refusedFor = (name: string) => ({
    code: 78,
    stdout: '',
    stderr: expect.stringContaining(`${name} sends Claude Code`),
  });
  const KINDS = [['hello'], ['-p', 'hello']];

  for (const args of KINDS) {
    const { stdout, stderr } = await w.run('sh', ['-c', 'echo $$; exec claude "$@"', 'sh', ...args], {
      env: { ...bedrock, ...key },
    });
    const [pid] = stdout.split('\n');
    expect([stdout, stderr]).toEqual([`${pid}\n${pid} 1 made-up ${certificates}\n`, '']);
  }
  useScript(w, 'claude', script, `[workspaces."${w.workspace}"]\naccounts = ["claude/a"]`);
  for (const args of KINDS)
    expect(await w.run('claude', args, { env: bedrock })).toMatchObject(refusedFor('CLAUDE_CODE_USE_BEDROCK'));

  await w.addAccount('claude/a');
  for (const args of KINDS) {
    expect(await w.run('claude', args, { env: bedrock })).toMatchObject(refusedFor('CLAUDE_CODE_USE_BEDROCK'));
    const gateway = { ...key, ANTHROPIC_BASE_URL: w.standIns.urls.claude };
    expect(await w.run('claude', args, { env: gateway })).toMatchObject(refusedFor('ANTHROPIC_BASE_URL'));
    const { stdout, stderr } = await w.run('claude', args, { env: { ...key, CLAUDE_CODE_USE_BEDROCK: '0' } });
    expect(stdout).toMatch(new RegExp(`^\\d+ direct no-key ${certificates}\n$`));
    expect(stderr).toMatch(/without .*ANTHROPIC_API_KEY/);
  }
  // Node warns of certificates that it cannot load, so aiq's own has not tried.
  const missing = { env: { NODE_EXTRA_CA_CERTS: join(w.root, 'missing.pem') } };
  for (const args of KINDS)
    expect(await w.run('claude', args, missing)).toMatchObject({
      stdout: expect.stringContaining('missing.pem'),
      stderr: '',
    });

  const started = await w.aiq(['long', 'claude', '--detach', '--task', 'hello'], { env: bedrock });
  await w.until('the reason', async () =>
    `${started.stderr}${(await w.session())?.reason}`.includes('CLAUDE_CODE_USE_BEDROCK sends'),
  );
  expect(w.turns()).toEqual([]);
});

test("a project's forced API login signs the bare Codex out, and no account", async ({ w }) => {
  w.signIn('codex/mine', { home: join(w.home, '.codex') });
  await w.addAccount('codex/a');
  await useShims(w);
  write(join(w.workspace, '.codex/config.toml'), 'forced_login_method = "api"\n');
  for (const args of [[], ['exec', 'hi']])
    expect(await w.run('codex', args)).toMatchObject({
      code: 78,
      stderr: expect.stringContaining('forced_login_method'),
    });
  await w.run('codex', ['exec', 'hi'], { env: { AIQ_BYPASS: '1' } });
  expect([join(w.home, '.codex'), join(w.data, 'codex/a')].map((home) => existsSync(join(home, 'auth.json')))).toEqual([
    false,
    true,
  ]);
});

const START_UP = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' };

test.for(['bash', 'zsh', 'fish'] as const)(
  'an alias that goes round the shim is caught in %s',
  async (shell, { w }) => {
    const program = (await w.run('sh', ['-c', `command -v ${shell}`])).stdout.trim();
    write(join(w.home, '.local/share/fish/generated_completions/.keep'), '');
    write(join(w.root, 'bin/claude'), '#!/bin/sh\necho 9.0.0\n', 0o755);
    const init = write(join(w.root, 'init'), await w.ok(['shell-init', shell]));
    const wrap = (body: string) =>
      shell === 'fish' ? `function claude; ${body} $argv; end` : `claude() { ${body} "$@"; }`;
    async function warns(definition: string): Promise<boolean> {
      const { code, stderr } = await w.run(shell, ['-c', `${definition}\nsource ${init}`]);
      expect([code, stderr.replace(/^aiq: warning: .*\n/, '')]).toEqual([0, '']);
      return stderr !== '';
    }
    const round = 'alias claude="$HOME/.claude/local/claude"';
    expect(await warns(round)).toBe(false);
    await useShims(w);
    for (const definition of [
      round,
      "alias codex='npx @openai/codex'",
      "alias claude='env AIQ_BYPASS=1 claude'",
      wrap('/opt/claude'),
    ])
      expect(await warns(definition), definition).toBe(true);
    for (const definition of [
      '',
      "alias claude='claude --verbose'",
      "alias codex='aiq run codex --'",
      wrap('command claude'),
    ])
      expect(await warns(definition), definition).toBe(false);

    // Claude Code's installer adds its alias at the end of the file, where only doctor sees it.
    write(join(w.home, START_UP[shell]), `source ${init}\n${round}\n`);
    const { checks } = JSON.parse((await w.aiq(['doctor', '--json'], { env: { SHELL: program } })).stdout);
    expect(checks.filter(({ level }) => level === 'fail').map(({ message }) => message)).toEqual([
      expect.stringMatching(/^Your (alias|function) claude goes round the shim/),
    ]);
  },
);

test('`aiq run auto` adopts only an ordinary login that is signed in', async ({ w }) => {
  w.signIn('claude/mine', { home: join(w.home, '.claude') });
  w.override = () => ({ text: 'Served.' });
  expect(await w.ok(['run', 'auto', '-p', 'hi'])).toBe('Served.\n');
  expect((await w.json('status')).accounts.map(({ id }) => id)).toEqual(['claude/default']);
});
