import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { UserError } from '@aiq/core/errors';
import { parse } from 'plist';
import { expect, test } from 'vitest';
import { findExecutable } from '../files.ts';
import { sandbox } from '../fixtures/sandbox.ts';
import { machineHazards } from '../night-hazards.ts';
import {
  installService,
  outsideService,
  renderService,
  serviceState,
  startService,
  uninstallService,
} from './service.ts';

const AWKWARD = `a b %h $HOME \${HOME} $& "q" 'r' \\n <&> {{name}} é`;
const uid = process.getuid();
const analyze = findExecutable('systemd-analyze', process.env);

function setUp(platform, env = {}, more = {}) {
  const box = sandbox();
  const s = {
    launcher: box.standIn('aiq'),
    dataDir: `${box.home}/data`,
    configFile: `${box.home}/config.toml`,
    isDefaultData: true,
    templatesRoot: `${import.meta.dirname}/../../../..`,
    env: { ...box.env, ...env },
    platform,
    ...more,
  };
  return { box, s };
}

test.skipIf(!analyze)('systemd accepts the unit and reads awkward paths as they are (needs systemd-analyze)', () => {
  const { box, s } = setUp('linux', {}, { launcher: `/${AWKWARD}/aiq`, dataDir: `/${AWKWARD}` });
  const unit = box.write('aiq.service', renderService(s).text);
  chmodSync(unit, 0o644);
  const verify = (more) =>
    spawnSync(analyze, ['--user', 'verify', '--man=no', unit], {
      env: { HOME: box.home, XDG_RUNTIME_DIR: box.home, ...more },
      encoding: 'utf8',
    });
  const { status, stderr } = verify({});
  expect([status, stderr.split('\n').filter((line) => line.includes('aiq'))]).toEqual([0, []]);
  const dump = verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout;
  expect(dump).toContain(`Environment: AIQ_DATA_DIR=/${AWKWARD}\n`);
  expect(dump).toMatch(/Restart: on-failure.*KillMode: process/s);
  // The dump quotes for a shell, and shows $$ where the program will get $.
  const [, commandLine] = /Command Line: (.*)/.exec(dump);
  const words = spawnSync('sh', ['-c', `printf '%s\\n' ${commandLine}`], { encoding: 'utf8' }).stdout.split('\n');
  expect(words[3]).toBe(s.launcher.split('$').join('$$'));
});

test('the plist parses, with awkward paths as they are and no secret', () => {
  const env = { https_proxy: 'http://proxy:1', HTTP_PROXY: 'http://me:pw@proxy:1', API_KEY: 'x', SSL_CERT_FILE: '/ca' };
  const { s } = setUp('darwin', env, { launcher: `/${AWKWARD}/aiq`, dataDir: `/${AWKWARD}` });
  const plist = parse(renderService(s).text);
  expect(plist).toMatchObject({
    Label: 'local.aiq',
    ProgramArguments: [s.launcher, 'daemon', 'run'],
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });
  expect(plist.EnvironmentVariables).toEqual({
    AIQ_SERVICE: '1',
    AIQ_DATA_DIR: s.dataDir,
    AIQ_CONFIG: s.configFile,
    PATH: s.env.PATH,
    https_proxy: 'http://proxy:1',
    SSL_CERT_FILE: '/ca',
  });
});

test('each data folder has its own service, and a newline cannot add a line to it', () => {
  const { s } = setUp('linux');
  const others = ['/a', '/b'].map((dataDir) => ({ ...s, dataDir, isDefaultData: false }));
  expect(new Set([s, ...others].map((each) => renderService(each).path)).size).toBe(3);
  expect(() => renderService({ ...s, dataDir: '/a\nUser=x' })).toThrow('control character in AIQ_DATA_DIR');
});

test('installs, starts and uninstalls with systemd', async () => {
  const { box, s } = setUp('linux', { HTTPS_PROXY: 'http://me:pw@proxy:1' });
  box.standIn('systemctl', '[ "$2" != is-active ] || echo active');
  box.standIn('loginctl', 'echo Linger=no');
  const path = `${box.home}/.config/systemd/user/aiq.service`;
  expect(await startService(s)).toBe(false);
  expect((await installService(s)).join('\n')).toMatch(/^Installed.*\nHTTPS_PROXY.*\n.*loginctl enable-linger/);
  expect(readFileSync(path, 'utf8')).toBe(renderService(s).text);
  expect(await serviceState(s)).toEqual({ installed: true, active: true, linger: false });
  expect(await startService(s)).toBe(true);
  await uninstallService(s);
  expect(await uninstallService(s)).toEqual(['No service is installed for this data folder.']);
  expect(box.calls().filter((call) => !/show|is-active/.test(call))).toEqual([
    'aiq|daemon|stop',
    `systemctl|--user|enable|${path}`,
    'systemctl|--user|daemon-reload',
    'systemctl|--user|restart|aiq.service',
    'systemctl|--user|start|aiq.service',
    'systemctl|--user|disable|--now|aiq.service',
    'systemctl|--user|daemon-reload',
  ]);
});

test('installs twice, starts and uninstalls with launchd', async () => {
  const { box, s } = setUp('darwin');
  box.standIn(
    'launchctl',
    `cd; case "$1 $2" in
      bootstrap*) mkdir loaded ;;
      bootout*) rmdir loaded ;;
      print*aiq) [ -d loaded ] && printf '\tstate = running\n' ;;
    esac`,
  );
  await installService(s);
  await installService(s);
  expect(await serviceState(s)).toEqual({ installed: true, active: true, linger: null });
  expect(await startService(s)).toBe(true);
  expect(box.calls()).toContain(`launchctl|kickstart|gui/${uid}/local.aiq`);
  await uninstallService(s);
  expect([existsSync(`${box.home}/loaded`), existsSync(renderService(s).path)]).toEqual([false, false]);
});

test('with no service manager, nothing is written and the daemon is left running', async () => {
  const { box, s } = setUp('linux');
  await expect(installService(s)).rejects.toThrow(UserError);
  box.standIn('systemctl', 'echo Failed to connect to bus >&2; exit 1');
  await expect(installService(s)).rejects.toThrow(/no user service manager.*Failed to connect to bus/);
  expect(await serviceState(s)).toEqual({ installed: false, active: false, linger: null });
  expect(box.calls()).not.toContain('aiq|daemon|stop');
});

test('only a daemon under its own unit starts tmux in a scope, which outlasts a process that runs out of memory', () => {
  const { box } = setUp('linux');
  const flagsOn = (version) => {
    const program = box.standIn('systemd-run', `echo 'systemd ${version} (${version}.4-1)'`);
    return outsideService({ ...box.env, INVOCATION_ID: 'x', AIQ_SERVICE: '1' })
      .join(' ')
      .replace(`${program} --user --scope --quiet --collect `, '');
  };
  expect([252, 253, 257].map(flagsOn)).toEqual([
    '--',
    '--property=OOMPolicy=continue --',
    '--property=OOMPolicy=continue --expand-environment=no --',
  ]);
  expect(outsideService({ ...box.env, INVOCATION_ID: 'a terminal' })).toEqual([]);
});

test('names each hazard of a machine, and none once they are fixed', async () => {
  const { box, s } = setUp('linux', { SSH_CONNECTION: 'x', SSH_AUTH_SOCK: '/tmp/ssh-AbC/agent.12' });
  const problems = async (setting, notify) =>
    (await machineHazards(setting, notify, `${box.home}/power`)).map((hazard) => hazard.problem).join('\n');
  box.standIn('systemctl');
  box.standIn('loginctl', 'echo Linger=no');
  box.write('power/BAT0/uevent', 'POWER_SUPPLY_STATUS=Discharging\n');
  box.write('power/mouse/uevent', 'POWER_SUPPLY_SCOPE=Device\nPOWER_SUPPLY_STATUS=Discharging\n');
  expect(await problems(s, [])).toMatch(/^No service.*\nLinger.*\n.*battery.*\n.*ssh agent.*\n.*no way to tell/);
  await installService(s);
  box.standIn('loginctl', 'echo Linger=yes');
  box.write('power/BAT0/uevent', 'POWER_SUPPLY_STATUS=Full\n');
  s.env.SSH_AUTH_SOCK = '/run/user/1000/keyring/ssh';
  expect(await problems(s, [{ name: 'url' }])).toBe('');
  box.standIn('pmset', `echo "Now drawing from 'Battery Power'"`);
  expect(await problems({ ...s, platform: 'darwin' }, [])).toContain('battery');

  s.env.WSL_DISTRO_NAME = 'Debian';
  box.standIn('wsl.exe');
  expect(await problems(s, [{ name: 'url' }])).toMatch(/^Windows stops WSL when it sleeps.*$/);
  box.standIn('wsl.exe', 'echo Exec format error >&2; exit 126');
  expect(await problems(s, [{ name: 'url' }])).toMatch(/\nwsl.exe does not run from here \(Exec format error\)/);
});
