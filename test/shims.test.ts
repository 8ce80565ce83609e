import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { linesOf, useScript, useShims } from './support/everyday.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const REPORT = `echo "$(basename "\${CODEX_HOME:-ordinary}") $AIQ_DEPTH \${CODEX_API_KEY:-no-key}"`;

test('an interactive shim becomes the real CLI, carries trust over and keeps workers away', async ({ w }) => {
  await w.addAccount('claude/a', { trusts: false });
  await w.addAccount('claude/b', { used: 80 });
  await useShims(w);
  w.override = ({ account }) => ({ text: `Served by ${account}.` });

  const terminal = await openTerminal(w, ['claude', 'who serves?']);
  await terminal.waitFor('Served by claude/a.');
  expect((await w.run('ps', ['-A', '-ww', '-o', 'args='])).stdout).not.toMatch(/--shim-\w+ .* claude who serves/);
  expect((await w.run('claude', ['-p', 'and now?'])).stdout).toBe('Served by claude/b.\n');
  expect((await w.run('claude', ['--version'])).stdout).toContain('Claude Code');
});

test('auto opens an interactive session with a first message that is no command', async ({ w }) => {
  await w.addAccount('claude/a');
  await w.addAccount('codex/b');
  w.override = ({ account, model }) => ({ text: `Served by ${account} with ${model}.` });
  for (const [provider, served] of Object.entries({
    claude: /claude\/a with \S*opus/,
    codex: /codex\/b with \S*sol/,
  })) {
    const terminal = await openTerminal(w, ['aiq', 'run', 'auto', '--providers', provider, '--', 'logout']);
    await terminal.waitFor(served);
  }
});

test('a workspace keeps its account up to switch_pct, with no daemon', async ({ w }) => {
  const elsewhere = w.workspace;
  w.useWorkspace('second');
  await w.addAccount('codex/a');
  await w.addAccount('codex/b', { used: 30 });
  const real = (await w.run('sh', ['-c', 'command -v codex'])).stdout.trim();
  const script = `case $* in *app-server*) exec ${real} "$@" ;; *pid) echo $$ ;; *bytes*) printf '%s|' "$@" | od -An -v -c ;; *) ${REPORT} ;; esac`;
  useScript(w, 'codex', script);
  await useShims(w);
  const use = async (id: string, used: number) => {
    Object.assign(w.ledger(id).fiveHour ?? {}, { used });
    await w.ok(['status', '--refresh']);
  };
  const chosen = async (cwd?: string) => (await w.run('codex', [], { cwd, env: { CODEX_API_KEY: 'key' } })).stdout;

  expect(await chosen()).toBe('a 1 no-key\n');
  await use('codex/a', 94);
  expect(await chosen()).toBe('a 1 no-key\n');
  expect(await chosen(elsewhere)).toBe('b 1 no-key\n');
  // The launch itself finds this out, once its reading is stale.
  Object.assign(w.ledger('codex/a').fiveHour ?? {}, { used: 95 });
  useScript(w, 'codex', script, '[selection]\nstale_after_seconds = 1');
  await w.until('a switch', async () => (await chosen()) === 'b 1 no-key\n');
  useScript(w, 'codex', script);
  await use('codex/a', 0);
  expect(await chosen()).toBe('b 1 no-key\n');
  await w.ok(['account', 'use', 'codex/a']);
  expect(await chosen()).toBe('a 1 no-key\n');

  const [outer, inner] = (await w.run('sh', ['-c', 'echo $$; exec codex pid'])).stdout.split('\n');
  expect(inner).toBe(outer);
  const bytes = await w.run('sh', ['-c', `codex bytes '' "$(printf 'a\\n\\377')"`]);
  expect(bytes.stdout.replace(/\s/g, '')).toMatch(/\|bytes\|\|a\\n377\|$/);
  expect(existsSync(join(w.data, 'daemon.pid'))).toBe(false);
});

test('shims stop at max_depth, and let sign-in and AIQ_BYPASS through', async ({ w }) => {
  await w.addAccount('codex/a');
  useScript(w, 'codex', `${REPORT}; case $2 in deeper) exec codex exec deeper ;; login) exec codex login ;; esac`);
  await useShims(w);

  const nested = await w.run('codex', ['exec', 'deeper']);
  expect(nested).toMatchObject({ code: 78, stdout: 'a 1 no-key\na 2 no-key\na 3 no-key\n' });
  expect(nested.stderr).toContain('aiq: refused: max-depth');
  expect((await w.run('codex', ['exec', 'login'])).stdout).toBe('a 1 no-key\nordinary 2 no-key\n');
  expect((await w.run('codex', ['exec', '--help'], { env: { AIQ_DEPTH: '3' } })).stdout).toBe('ordinary 4 no-key\n');
  const env = { AIQ_BYPASS: '1', CODEX_API_KEY: 'key' };
  expect((await w.run('codex', ['exec', 'hi'], { env })).stdout).toBe('ordinary  key\n');
  expect(await w.ok(['run', 'codex', '--account', 'a', '--', 'login', 'status'])).toBe('a 1 no-key\n');

  expect((await w.aiq(['run', 'codex', '-m', 'x'])).stderr).toContain('Put native arguments after --');

  await w.ok(['shim', 'uninstall']);
  expect(existsSync(join(w.data, 'shims'))).toBe(false);
});

test('with its state, its config or itself broken, a shim starts the CLI unless a rule may apply', async ({ w }) => {
  const elsewhere = w.workspace;
  w.useWorkspace('employer');
  await w.addAccount('codex/a');
  await w.addAccount('codex/work', { used: 70 });
  write(join(w.root, 'bin/codex'), `#!/bin/sh\n${REPORT}\n`, 0o755);
  await useShims(w);
  const rule = `[workspaces."${w.workspace}"]\naccounts = ["codex/work"]\n`;
  const warned = { code: 0, stdout: expect.stringMatching(/^ordinary/), stderr: expect.stringContaining('warning') };
  const refused = { code: 78, stdout: '', stderr: expect.stringContaining('aiq: refused: bad-config') };

  w.configure(rule);
  expect((await w.run('codex', [])).stdout).toBe('work 1 no-key\n');
  expect((await w.aiq(['run', 'codex', '--account', 'a'])).code).toBe(78);
  expect((await w.run('codex', ['exec', 'hi'], { cwd: elsewhere })).stdout).toBe('a 1 no-key\n');
  const reaching = () => w.run('codex', ['exec', '-C', '../employer', 'hi'], { cwd: elsewhere });
  expect((await reaching()).stdout).toBe('work 1 no-key\n');

  for (const suffix of ['-wal', '-shm']) rmSync(join(w.data, `aiq.db${suffix}`), { force: true });
  writeFileSync(join(w.data, 'aiq.db'), 'not a database '.repeat(100));
  for (const args of [[], ['exec', 'hi']]) {
    expect(await w.run('codex', args)).toMatchObject(refused);
    expect(await w.run('codex', args, { cwd: elsewhere })).toMatchObject(warned);
  }
  expect(await reaching()).toMatchObject(refused);
  w.configure('[workspaces');
  expect(await w.run('codex', [], { cwd: elsewhere })).toMatchObject(refused);
  expect(await w.run('codex', ['--version'])).toMatchObject(warned);

  const shim = join(w.data, 'shims/codex');
  expect(linesOf(shim)[1]).toBe('# aiq shim');
  expect(statSync(shim).size).toBeLessThan(8192);
  writeFileSync(shim, readFileSync(shim, 'utf8').replace(/^aiq_node=.*/m, 'aiq_node=/uninstalled/node'));
  w.configure(rule);
  expect(await w.run('codex', [])).toMatchObject(refused);
  expect((await w.run('codex', [], { env: { AIQ_BYPASS: '1' } })).code).toBe(0);
  w.configure('');
  expect(await w.run('codex', [])).toMatchObject(warned);
});
