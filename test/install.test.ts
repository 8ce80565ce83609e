import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect } from 'vitest';
import { ROOT } from './support/checkout.ts';
import { jobFinishes, untilSteps } from './support/checks.ts';
import { useAiq } from './support/released.ts';
import { test } from './support/test.ts';

/** Other versions of Node to install with, separated like PATH. On Node 20 an install compiles SQLite for minutes. */
const nodes = process.env.AIQ_TEST_NODES?.split(delimiter).filter(Boolean) ?? [];
const [first = process.execPath, second = first] = nodes;
const scratch = mkdtempSync(join(tmpdir(), 'install-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** The user's registry settings, with a home and a cache that are thrown away. */
const env = {
  npm_config_userconfig: join(homedir(), '.npmrc'),
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|XDG_)/.test(name)),
  ),
  HOME: scratch,
  npm_config_cache: join(scratch, 'cache'),
};

/** The user's own npm, under the given Node. */
async function install(node: string, spec: string, prefix: string): Promise<string> {
  const npm = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
  mkdirSync(join(prefix, 'lib'), { recursive: true });
  await execa(node, [npm, 'install', '--global', '--prefix', prefix, '--prefer-offline', '--allow-git=all', spec], {
    cwd: scratch,
    env: { ...env, PATH: `${dirname(node)}${delimiter}${env.PATH}` },
    extendEnv: false,
  });
  return join(prefix, 'bin/aiq');
}

async function servesDashboardAndShims(w): Promise<void> {
  await w.ok(['shim', 'install']);
  w.override = () => ({ text: 'From the pool.' });
  expect((await w.run(join(w.data, 'shims/claude'), ['-p', 'Hello'])).stdout).toBe('From the pool.\n');
  w.override = () => undefined;
  const { origin } = new URL((await w.ok(['ui', '--print'])).trim());
  expect(await (await fetch(origin)).text()).toContain('aiq ui');
  expect((await fetch(`${origin}/api/state`)).status).toBe(401);
}

const SLOW = { timeout: 600_000 };

test('a tarball installs, and a session and the shims go on through an upgrade', SLOW, async ({ w }) => {
  await execa('npm', ['pack', '--pack-destination', scratch], { cwd: ROOT, env, extendEnv: false });
  const tarball = join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
  const prefix = join(scratch, 'from tarball');
  const aiq = await install(first, tarball, prefix);
  expect(existsSync(join(prefix, 'lib/node_modules/aiq/test'))).toBe(false);
  useAiq(w, aiq, first);
  await w.addAccount('claude/a', { cost: 0.01 });
  await servesDashboardAndShims(w);
  w.job.steps = 100_000;
  await w.startLong('claude/a');
  await untilSteps(w, 1);
  const { pid } = await w.session();

  if (nodes.length > 0) await install(first, tarball, prefix);
  expect(await w.ok(['daemon', 'restart'])).toContain('restarted');
  // The user's default Node changes.
  useAiq(w, aiq, process.execPath);
  expect((await w.session()).pid).toBe(pid);
  w.job.steps = w.steps().length + 2;
  await jobFinishes(w);
  await servesDashboardAndShims(w);
});

test('a git URL installs, and serves the dashboard and the shims', SLOW, async ({ w }) => {
  const repository = join(scratch, 'repository');
  const git = (...args) =>
    execa('git', ['--git-dir', repository, '--work-tree', ROOT, ...args], { cwd: ROOT, env: w.env, extendEnv: false });
  await execa('git', ['init', '-q', '--bare', repository]);
  await git('add', '-A');
  await git('commit', '-qm', 'Everything');
  useAiq(w, await install(second, `git+file://${repository}`, join(scratch, 'from-git')), second);
  await w.addAccount('claude/a');
  await servesDashboardAndShims(w);
});
