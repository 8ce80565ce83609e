/** `./install-or-update.sh` and `npm start`, on a machine that has a registry and a service manager of its own. */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect, onTestFinished } from 'vitest';
import { CLI_DIR, ROOT } from './support/checkout.ts';
import { standIn } from './support/machine.ts';
import { startRegistry } from './support/registry.ts';
import { test } from './support/test.ts';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

test('the script installs and updates where the CA is in the global npmrc, and builds nothing twice', {
  timeout: 400_000,
}, async ({ w }) => {
  const registry = await startRegistry(join(w.root, 'registry'));
  onTestFinished(registry.close);
  write(
    join(w.home, '.npmrc'),
    `registry=${registry.url}\nprefix=${w.root}/npm\nfetch-retries=0\nupdate-notifier=false\n`,
  );
  const npmrc = write(join(w.root, 'npm/etc/npmrc'), `cafile=${registry.caFile}\n`);
  const managers = ['systemctl', 'launchctl'].map((name) => standIn(w, name));
  standIn(w, 'loginctl', 'echo Linger=yes');
  const compilers = ['make', 'c++', 'g++', 'python3'].map((name) => standIn(w, name, 'exit 1'));
  const prefix = join(w.home, '.local');
  const aiq = join(prefix, 'bin/aiq');
  const install = (...flags: string[]) => w.run(join(ROOT, 'install-or-update.sh'), flags);

  const bare = await w.run('npm', ['install', '--global', '--prefix', join(w.root, 'bare'), 'shlex']);
  expect([bare.code, bare.stderr]).toEqual([1, expect.stringContaining('SELF_SIGNED')]);

  expect(await install('--no-servise')).toMatchObject({ code: 2, stderr: expect.stringContaining('--no-service') });
  write(aiq, 'the Go program');
  expect(await install()).toMatchObject({ code: 1, stderr: expect.stringContaining('is another program') });
  expect(readFileSync(aiq, 'utf8')).toBe('the Go program');
  rmSync(aiq);

  const first = await install('--no-shims', '--no-service');
  expect(first, first.stderr).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/fetching its libraries[\s\S]*building aiq/),
  });
  expect(registry.served).toContain('better-sqlite3');
  expect(Object.keys(devDependencies).filter((name) => registry.served.has(name))).toEqual([]);
  expect([managers.flatMap((calls) => calls()), existsSync(join(w.data, 'shims'))]).toEqual([[], false]);

  const second = await install();
  expect(second, second.stderr).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The daemon now starts at login'),
  });
  expect(managers.flatMap((calls) => calls()).join('\n')).toMatch(/--user restart|bootstrap/);
  expect(readFileSync(join(w.data, 'shims/claude'), 'utf8')).toContain(join(prefix, 'lib/node_modules/aiq'));
  expect(compilers.flatMap((calls) => calls())).toEqual([]);

  // An update that fails says why, and leaves the aiq that worked.
  const { ino } = statSync(join(prefix, 'lib/node_modules/aiq'));
  for (const path of [npmrc, join(w.home, '.npm')]) rmSync(path, { recursive: true });
  expect(await install()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nothing was changed[\s\S]*SELF_SIGNED/),
  });
  expect([readdirSync(join(prefix, 'lib')), statSync(join(prefix, 'lib/node_modules/aiq')).ino]).toEqual([
    ['node_modules'],
    ino,
  ]);
  expect(await w.run(aiq, ['account', 'list', '--json'])).toMatchObject({ code: 0, stdout: '[]\n' });
});

test('`npm start` fetches no test tools, and a CLI only for a rehearsal that has none', async ({ w }) => {
  // A fresh clone, in which pnpm only makes its folders, and aiq only says what it was given.
  const clone = join(w.root, 'clone');
  for (const name of ['scripts', 'package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'])
    cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  write(join(clone, 'scripts/bundle.mjs'), '');
  write(join(clone, 'bin/aiq.cjs'), 'console.log(process.argv.slice(2).join(), process.env.PATH)');
  write(join(clone, 'node_modules/better-sqlite3/index.js'), 'module.exports = class {};');
  const pnpm = standIn(w, 'npx', `echo "$npm_config_nodedir" > ${w.root}/headers`);
  standIn(w, 'tmux');
  const bare = dirname(write(join(w.root, 'bin/.keep'), ''));
  const shims = dirname(write(join(w.root, 'shims/claude'), '#!/bin/sh\n# aiq shim\n', 0o755));
  const run = async (script: string, PATH: string, ...args: string[]) => {
    const before = pnpm().length;
    const { code, stdout, stderr } = await w.run(process.execPath, [join(clone, 'scripts', script), ...args], {
      env: { PATH },
    });
    expect(code, stderr).toBe(0);
    return {
      stdout,
      installs: pnpm()
        .slice(before)
        .map((call) => call.split(' ').at(-1)),
    };
  };

  expect(await run('start.mjs', `${bare}:${CLI_DIR}`)).toEqual({
    installs: ['--prod=true'],
    stdout: expect.stringMatching(/^rehearse /),
  });
  // SQLite is compiled against the headers that came with Node, so that nothing but the registry need be reached.
  const nodePrefix = dirname(dirname(process.execPath));
  expect(readFileSync(join(w.root, 'headers'), 'utf8').trim()).toBe(
    existsSync(join(nodePrefix, 'include/node/common.gypi')) ? nodePrefix : '',
  );
  expect((await run('start.mjs', bare, 'status')).installs).toEqual([]);
  expect(await run('start.mjs', `${shims}:${bare}`)).toEqual({
    installs: ['--no-frozen-lockfile'],
    stdout: expect.stringContaining('.aiq-clis'),
  });
  const { dependencies } = JSON.parse(readFileSync(join(clone, 'node_modules/.aiq-clis/package.json'), 'utf8'));
  expect(Object.keys(dependencies)).toEqual(['@anthropic-ai/claude-code', '@openai/codex']);
  expect((await run('start.mjs', bare)).installs).toEqual([]);

  // The tests get their tools, and a later start does not take them away.
  expect((await run('setup.mjs', bare)).installs).toEqual(['--prod=false']);
  mkdirSync(join(clone, 'node_modules/vitest'));
  expect((await run('start.mjs', bare, 'status')).installs).toEqual([]);
});
