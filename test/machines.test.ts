/** Homebrew, version managers, macOS and WSL, each played by stand-ins. */
import {
  constants,
  copyFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { openDatabase } from '@aiq/store/database';
import { pathsFor } from '@aiq/store/paths';
import { listedSessions } from '@aiq/store/sessions';
import { expect } from 'vitest';
import { agentPid, running, script } from './support/agent.ts';
import { AIQ, CLI_DIR, ROOT } from './support/checkout.ts';
import { jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { pretendMac, standIn, standInSystemd } from './support/machine.ts';
import { useAiq } from './support/released.ts';
import { test } from './support/test.ts';

const onLinux = test.runIf(process.platform === 'linux');
const VERSION = process.versions.node;

function copyNode(to: string): string {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(process.execPath, to, constants.COPYFILE_FICLONE);
  return to;
}

function link(target: string, path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
  return path;
}

const launcherOf = (w) => join(w.data, 'bin/aiq');
const launchersNode = (w) => /^# node (.*)/m.exec(readFileSync(launcherOf(w), 'utf8'))[1];

onLinux("the service brings a session back after `brew upgrade` and a reboot that clears fnm's link", async ({ w }) => {
  const calls = standInSystemd(w);
  const cellar = join(w.root, 'brew/Cellar/node');
  const node = copyNode(join(cellar, VERSION, 'bin/node'));
  const formula = link(join(cellar, VERSION), join(w.root, 'brew/opt/node'));
  useAiq(w, AIQ[1], join(formula, 'bin/node'));
  // The CLI and a tool of the user's are global packages of fnm's default version.
  const fnmDefault = join(w.home, 'fnm/aliases/default');
  write(join(fnmDefault, 'bin/claude'), `#!/bin/sh\nexec '${CLI_DIR}/claude' "$@"\n`, 0o755);
  write(join(fnmDefault, 'bin/my-tool'), '#!/bin/sh\necho ran >tool.txt\n', 0o755);
  const shellLink = link(fnmDefault, join(w.env.XDG_RUNTIME_DIR, 'fnm_multishells/41_1700000000000'));
  w.env.PATH = w.env.PATH.replace(CLI_DIR, join(shellLink, 'bin'));

  w.job.steps = 1000;
  await w.addAccount('claude/a', { cost: 0.01 });
  await w.ok(['shim', 'install']);
  await w.ok(['daemon', 'install']);
  await w.until('the service', async () => (await w.json('daemon', 'status')).running);
  await w.startLong('claude/a');
  await untilSteps(w, 1);

  await w.powerCut();
  renameSync(join(cellar, VERSION), join(cellar, 'next'));
  link(join(cellar, 'next'), formula);
  rmSync(shellLink);
  await expect(w.run(node, ['-v'])).rejects.toThrow('ENOENT');
  await expect(w.run('claude', ['--version'])).rejects.toThrow('ENOENT');

  script(w, { shell: 'my-tool' });
  w.job.steps = w.steps().length + 2;
  await w.run('systemctl', ['--user', 'start', 'aiq']);
  await jobFinishes(w);
  expect(readFileSync(join(w.workspace, 'tool.txt'), 'utf8')).toBe('ran\n');
  expect(launchersNode(w)).toBe(join(formula, 'bin/node'));
  expect(readFileSync(join(w.data, 'shims/claude'), 'utf8')).toContain(join(formula, 'bin/node'));
  expect(calls().filter((call) => /start/.test(call))).toHaveLength(2);
  expect(
    await w.ok(['daemon', 'preview'], { env: { PATH: `${link(fnmDefault, shellLink)}/bin:${w.env.PATH}` } }),
  ).toContain(`:${fnmDefault}/bin:`);
});

onLinux('a launcher whose Node or aiq has gone repairs itself, or says why not in the log', async ({ w }) => {
  standInSystemd(w);
  const versions = join(w.home, 'nvm/versions');
  const node = copyNode(join(versions, `v${VERSION}/bin/node`));
  const copy = join(w.root, 'installed');
  // Other tests write and prune the compiled code meanwhile.
  const filter = (path: string) => path !== join(ROOT, 'dist/compiled');
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true, filter });
  link(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  await w.run(node, [join(copy, 'bin/aiq.cjs'), 'daemon', 'repair']);
  const launch = (PATH: string, more = {}) =>
    w.run(launcherOf(w), ['account', 'list', '--json'], { env: { PATH, ...more } });
  const WORKS = { code: 0, stdout: '[]\n', stderr: '' };

  // The user installs another version and removes this one. A Node that cannot run aiq comes first on PATH.
  const unfit = dirname(write(join(w.root, 'unfit/node'), '#!/bin/sh\nexit 1\n', 0o755));
  renameSync(join(versions, `v${VERSION}`), join(versions, 'v99.0.0'));
  expect(await launch(unfit)).toEqual(WORKS);
  expect(launchersNode(w)).toBe(join(versions, 'v99.0.0/bin/node'));

  // Then both go, and the only aiq on PATH is another program of that name.
  for (const folder of [versions, copy]) rmSync(folder, { recursive: true });
  const stranger = dirname(write(join(w.root, 'go/aiq'), '#!/bin/sh\necho stranger\n', 0o755));
  const system = dirname(link(process.execPath, join(w.root, 'system/node')));
  const log = write(join(w.data, 'logs/stderr.log'), 'old\n'.repeat(100_000));
  expect(await launch(`${stranger}:${system}`, { AIQ_SERVICE: '1' })).toEqual({ code: 1, stdout: '', stderr: '' });
  expect(readFileSync(log, 'utf8')).toMatch(/^aiq: .*v99.0.0.* is gone.*Install aiq again.\n$/);
  link(AIQ[1], join(system, 'aiq'));
  expect(await launch(`${stranger}:${system}`)).toEqual(WORKS);

  // A command that needs the daemon mends a launcher that cannot mend itself.
  await w.ok(['daemon', 'install']);
  await w.until('the service', async () => (await w.json('daemon', 'status')).running);
  await w.ok(['daemon', 'stop']);
  write(launcherOf(w), '#!/bin/sh\nexec /gone/node\n', 0o700);
  await w.ok(['daemon', 'start']);
  const { pid } = await w.json('daemon', 'status');
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).toContain('AIQ_SERVICE=1');

  // What stops the service's daemon reaches the command and doctor.
  await w.ok(['daemon', 'stop']);
  rmSync(join(w.data, 'hooks'), { recursive: true });
  write(join(w.data, 'hooks'), 'in the way');
  expect(await w.aiq(['daemon', 'start'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/did not start. EEXIST.*hooks/),
  });
  const { checks } = JSON.parse((await w.aiq(['doctor', '--json'])).stdout);
  expect(checks.find(({ topic }) => topic === 'service').message).toMatch(/not running. Its last error: EEXIST.*hooks/);
  expect(statSync(log).size).toBeLessThan(1000);
});

onLinux(
  "on macOS, a missing grant and a locked keychain are found at the start, and a dead agent's command is ended",
  async ({ w }) => {
    w.configure('[long]\ncommand_grace_seconds = 1\n');
    for (const id of ['claude/a', 'claude/b']) await w.addAccount(id);
    pretendMac(w);
    standIn(w, 'security', 'exit 36');
    const start = () => w.aiq(['long', 'claude', '--detach', '--yolo']);
    const enqueue = () => w.aiq(['queue', 'add', 'Tidy up', '--tool', 'claude']);

    standIn(w, 'ls', 'echo "ls: $3: Operation not permitted" >&2; exit 1');
    for (const { code, stderr } of [await start(), await enqueue()]) {
      expect(code).toBe(1);
      expect(stderr).toContain(
        `read ${w.workspace}. In System Settings > Privacy & Security > Full Disk Access add ${process.execPath}`,
      );
    }
    rmSync(join(w.root, 'bin/ls'));

    // Logins that are kept in files need no keychain.
    w.job.steps = 1;
    script(w, { shell: 'sleep 888; true' });
    expect(await w.startLong('claude/a')).not.toContain('keychain');
    await w.until('command', () => running(w, 'sleep 888'), 60);
    const group = (
      await w.run('ps', ['-o', 'pgid=', '-p', String(w.processes().find((p) => p.command.trim() === 'sleep 888').pid)])
    ).stdout;
    const db = openDatabase(pathsFor(w.env));
    await w.until('the count', () => listedSessions(db)[0].runtime.launch.commands.groups.includes(Number(group)));
    db.close();
    const killedAt = Date.now();
    process.kill(await agentPid(w), 'SIGKILL');
    await jobFinishes(w);
    expect(running(w, 'sleep 888')).toBe(false);
    expect(w.briefing(w.turns().find(({ at }) => at > killedAt))).toMatch(/were ended.*\n- sleep 888/);
    await w.ok(['long', 'stop', '.']);

    rmSync(join(w.data, 'claude/b/.credentials.json'));
    expect((await start()).stdout).toMatch(/keychain is locked.* no login for claude\/b\..*security unlock-keychain/);
    await w.ok(['long', 'stop', '.']);
    rmSync(join(w.data, 'claude/a/.credentials.json'));
    for (const { code, stderr } of [await start(), await enqueue()])
      expect([code, stderr]).toEqual([78, expect.stringMatching(/claude\/a, claude\/b\..*security unlock-keychain/)]);
    expect([await w.json('long', 'list'), await w.json('queue', 'list')]).toEqual([[], []]);
    expect((await w.aiq(['doctor', '--notify', '--json'])).stdout).toContain('allow Script Editor');
  },
);

test('WSL is kept running while a session lives, even an idle one, and its start warns of sleep', async ({ w }) => {
  const calls = standIn(w, 'wsl.exe', `[ "$4" = true ] || echo $$ >'${w.root}/holder'; exec "$4"`);
  await w.addAccount('claude/a');
  // A daemon that systemd started has none of WSL's variables.
  await w.ok(['daemon', 'start']);
  const summary = await w.ok(['long', 'claude', '--detach'], { env: { WSL_DISTRO_NAME: 'Ubuntu' } });
  expect(summary).toMatch(/Windows stops WSL when it sleeps.*powercfg/);
  await untilState(w, 'idle');
  const isHeld = () => w.processes().some(({ pid }) => pid === Number(readFileSync(join(w.root, 'holder'), 'utf8')));
  expect([isHeld(), calls().filter((call) => call.endsWith('cat'))]).toEqual([
    true,
    ['--distribution Ubuntu --exec cat'],
  ]);
  await w.ok(['long', 'stop', '.']);
  await w.until('WSL to be let go', () => !isHeld());
});
