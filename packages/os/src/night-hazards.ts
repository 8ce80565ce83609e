import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Env } from './env.ts';
import type { Channel } from './notify/send.ts';
import { type ServiceSetting, serviceState } from './service/service.ts';
import { runTool } from './tool.ts';
import { fromWindows, isWsl } from './wsl.ts';

export type Hazard = { problem: string; fix: string };

/** Where sshd puts a forwarded agent's socket: before OpenSSH 10.1, and since. */
const FORWARDED_SOCKET = /\/ssh-[^/]+\/agent\.\d+$|\.sshd\.[^/]+$/;

async function onBattery(s: ServiceSetting, powerSupplies: string): Promise<boolean> {
  if ((s.platform ?? process.platform) === 'darwin') {
    return (await runTool(['pmset', '-g', 'ps'], s.env)).stdout.includes("'Battery Power'");
  }
  const names = await readdir(powerSupplies).catch(() => []);
  const supplies = await Promise.all(
    names.map((name) => readFile(join(powerSupplies, name, 'uevent'), 'utf8').catch(() => '')),
  );
  // A wireless mouse is a discharging battery too, but one with the scope of a device.
  const own = supplies.filter((supply) => !supply.includes('SCOPE=Device')).join('\n');
  return own.includes('STATUS=Discharging') && !/ONLINE=[12]/.test(own);
}

const hasForwardedAgent = (env: Env): boolean =>
  Boolean(env.SSH_CONNECTION) && FORWARDED_SOCKET.test(env.SSH_AUTH_SOCK ?? '');

/** What about this machine could end a night early. `s.env` is the environment of the user's shell. */
export async function machineHazards(
  s: ServiceSetting,
  notify: Channel[],
  powerSupplies = '/sys/class/power_supply',
): Promise<Hazard[]> {
  const [service, battery, windows] = await Promise.all([
    serviceState(s),
    onBattery(s, powerSupplies),
    isWsl(s.env) && runTool(fromWindows('true', s.env), s.env),
  ]);
  return [
    windows && {
      problem: 'Windows stops WSL when it sleeps, and aiq cannot keep it awake.',
      fix: 'In Windows, set sleep to Never while plugged in: `powercfg.exe /change standby-timeout-ac 0`.',
    },
    windows &&
      windows.failure !== null && {
        problem: `wsl.exe does not run from here (${windows.failure}), so WSL stops when its last terminal closes.`,
        fix: 'Leave a terminal open, or enable [interop] in /etc/wsl.conf.',
      },
    !service.installed && {
      problem: 'No service brings aiq back after a reboot.',
      fix: 'Run `aiq daemon install`.',
    },
    service.linger === false && {
      problem: 'Linger is off, so logging out can end the work.',
      fix: 'Run `loginctl enable-linger`.',
    },
    battery && { problem: 'The machine is on battery.', fix: 'Plug it in and leave the lid open.' },
    hasForwardedAgent(s.env) && {
      problem: 'Your forwarded ssh agent leaves with this connection, and git over ssh with it.',
      fix: 'Use a key on this machine, or have the agent commit without pushing.',
    },
    notify.length === 0 && {
      problem: 'aiq has no way to tell you that it needs you.',
      fix: `Set notify.url or notify.command in ${s.configFile}.`,
    },
  ].filter((hazard) => hazard !== false);
}
