import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { connect } from './client.ts';
import { literal } from './quote.ts';

let dir: string;
let options: Parameters<typeof connect>[0];
const tmux = (...argv) => execa('tmux', ['-S', options.socket, ...argv], { reject: false });
const clients = async () => (await tmux('list-clients', '-F', '#{client_pid}')).stdout;
const patient = { timeout: 20_000 };

beforeEach(() => {
  // Not the system's temporary folder, whose path on macOS is too long for a socket.
  dir = realpathSync(mkdtempSync('/tmp/tmux-test-'));
  writeFileSync(`${dir}/conf`, 'set -g @configured yes\n');
  const env = { PATH: process.env.PATH, HOME: dir, LANG: 'C' };
  options = { binary: 'tmux', socket: `${dir}/socket`, config: `${dir}/conf`, env, session: 'control' };
});

afterEach(async () => {
  await tmux('kill-server');
  rmSync(dir, { recursive: true });
});

test('starts the server through the prefix, once, with the config and only the given environment', async () => {
  const first = await connect({ ...options, startWith: ['env', 'THROUGH=prefix'] });
  expect(await first.run('show-options', '-gv', '@configured')).toEqual(['yes']);
  const variables = await first.run('show-environment', '-g');
  expect(variables).toContain('THROUGH=prefix');
  expect(variables.join()).not.toContain('VITEST');
  const server = first.run('display-message', '-p', '#{pid}');
  await first.close();
  const second = await connect({ ...options, startWith: ['false'] });
  expect(await second.run('display-message', '-p', '#{pid}')).toEqual(await server);
});

test('any text arrives as it was sent, and replies keep their order', async () => {
  const client = await connect(options);
  const chosen = [';', 'a;', '$HOME', '~', '#{pid}', '"\'\\', '\n%end 1 1 1\n', '😀\t', '', '{', 'x'.repeat(500_000)];
  const texts = [...chosen, ...fc.sample(fc.string({ unit: 'grapheme-ascii' }), { seed: 7, numRuns: 200 })];
  await Promise.all(
    texts.map(async (text) => {
      const [, lines] = await Promise.all([
        client.run('set-option', '-g', '@text', text),
        client.run('show-options', '-gv', '@text'),
      ]);
      expect(lines.join('\n')).toBe(text);
    }),
  );
});

test('a literal survives format expansion', async () => {
  const client = await connect(options);
  const folder = `${dir}/#(touch ran) #{pid} #S #[fg=red] ##[x #`;
  mkdirSync(folder);
  await client.run('new-session', '-d', '-s', 'work', '-c', literal(folder), 'sh', '-c', 'touch here');
  await expect.poll(() => existsSync(`${folder}/here`), patient).toBe(true);
  const unit = fc.constantFrom(...'##[]{}(),S');
  for (const text of fc.sample(fc.string({ unit, minLength: 1 }), { seed: 7, numRuns: 500 })) {
    expect(await client.run('display-message', '-p', literal(text))).toEqual([text]);
  }
});

test('errors, hooks and commands with several blocks leave the queue in step', async () => {
  const client = await connect(options);
  await client.run('set-hook', '-g', 'after-set-option', 'display-message -p hook');
  const results = await Promise.allSettled([
    client.run('kill-session', '-t', '=missing:'),
    client.run('no-such-command'),
    client.run(),
    client.run('display-message', 'a\0b'),
    client.run('if-shell', '-F', '1', 'display-message -p a ; display-message -p b'),
    client.run('set-option', '-g', '@a', 'b'),
    client.run('display-message', '-p', 'last'),
  ]);
  expect(results.map((result) => result.value ?? result.reason.message)).toEqual([
    "can't find session: missing",
    expect.stringContaining('unknown command'),
    expect.stringContaining('not a tmux command'),
    expect.stringContaining('NUL'),
    ['a', 'b'],
    [],
    ['last'],
  ]);
});

test('a killed server rejects what waits, and the next connection starts another', async () => {
  const client = await connect(options);
  const [pid] = await client.run('display-message', '-p', '#{pid}');
  process.kill(Number(pid), 'SIGKILL');
  await expect(client.run('list-sessions')).rejects.toThrow('connection to tmux ended');
  await client.closed;
  await expect(client.run('list-sessions')).rejects.toThrow('connection to tmux ended');
  const next = await connect(options);
  await next.run('kill-server').catch(() => {});
  expect(await (await connect(options)).run('list-sessions', '-F', '#S')).toEqual(['control']);
});

test('waits for the previous control client, which leaves when its parent is killed', async () => {
  buildSync({
    stdin: {
      contents: `import { connect } from './client.ts'; await connect(${JSON.stringify(options)});`,
      resolveDir: import.meta.dirname,
    },
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: `${dir}/parent.mjs`,
  });
  const parent = execa(process.execPath, [`${dir}/parent.mjs`], { reject: false });
  await expect.poll(clients, patient).not.toBe('');
  const previous = await clients();
  const next = connect(options);
  for (let look = 0; look < 20; look++) expect(await clients()).toBe(previous);
  parent.kill('SIGKILL');
  expect(await (await next).run('list-clients', '-F', '#{client_pid}')).not.toContain(previous);
  const state = async () => (await execa('ps', ['-o', 'stat=', '-p', previous], { reject: false })).stdout;
  await expect.poll(state, patient).toMatch(/^(Z.*)?$/);
});

test('says why the server could not start', async () => {
  await expect(connect({ ...options, binary: `${dir}/absent` })).rejects.toThrow(/could not start tmux.*ENOENT/);
  await expect(connect({ ...options, socket: `${dir}/no/socket` })).rejects.toThrow(/could not start tmux.*No such/);
});
