import { expect, test } from 'vitest';
import { keepAwake, keepWslRunning } from './awake.ts';
import { PATIENT, sandbox } from './fixtures/sandbox.ts';
import { identify } from './process-identity.ts';

const HOLD = 'echo $$ >"$HOME/pid"; for last; do :; done; exec "$last"';
const holding = (box) => expect.poll(() => identify(Number(box.read('pid'))) !== null, PATIENT);

test.each([
  ['linux', 'systemd-inhibit'],
  ['darwin', 'caffeinate'],
])('holds one inhibitor while it is wanted (%s)', async (platform, tool) => {
  const box = sandbox();
  box.standIn(tool, HOLD);
  const awake = keepAwake(box.env, platform);
  for (const wanted of [true, false, true, false]) {
    awake.set(wanted);
    awake.set(wanted);
    await holding(box).toBe(wanted);
  }
  expect(box.calls()).toHaveLength(2);
});

test('a refused inhibitor gives way to a weaker one and is not tried again', async () => {
  const box = sandbox();
  box.standIn('systemd-inhibit', `[ "$1" = --what=idle ] || exit 1; ${HOLD}`);
  const awake = keepAwake(box.env, 'linux');
  for (const wanted of [true, false, true, false]) {
    awake.set(wanted);
    await holding(box).toBe(wanted);
  }
  expect(box.calls().map((call) => call.split('|')[1])).toEqual(['--what=sleep:idle', '--what=idle', '--what=idle']);
});

test('WSL is held again when a closing terminal ends wsl.exe, and nothing runs outside WSL', async () => {
  const box = sandbox();
  box.standIn('wsl.exe', HOLD);
  keepWslRunning(box.env).set(true);
  const wsl = keepWslRunning({ ...box.env, WSL_DISTRO_NAME: 'My Ubuntu' });
  wsl.set(true);
  await holding(box).toBe(true);
  process.kill(Number(box.read('pid')), 'SIGHUP');
  await expect.poll(box.calls, PATIENT).toEqual(Array(2).fill('wsl.exe|--distribution|My Ubuntu|--exec|cat'));
  await holding(box).toBe(true);
  wsl.set(false);
  await holding(box).toBe(false);
});

test('the inhibitor dies with a daemon that is killed', async () => {
  const box = sandbox();
  box.standIn('caffeinate', HOLD);
  const source = `import { keepAwake } from './awake.ts'; keepAwake(${JSON.stringify(box.env)}, 'darwin').set(true);`;
  const daemon = box.runScript(import.meta.dirname, source);
  await holding(box).toBe(true);
  daemon.kill();
  await holding(box).toBe(false);
});
