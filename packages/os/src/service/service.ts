import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { execaSync } from 'execa';
import writeFileAtomic from 'write-file-atomic';
import type { Env } from '../env.ts';
import { findExecutable } from '../files.ts';
import { lastingSearchPath } from '../lasting-paths.ts';
import { launchd } from './launchd.ts';
import { manage, type ServiceManager } from './service-manager.ts';
import { systemd } from './systemd.ts';

export type ServiceSetting = {
  /** An absolute executable: `launcher daemon run` is the daemon, and `launcher daemon stop` stops it. */
  launcher: string;
  dataDir: string;
  configFile: string;
  isDefaultData: boolean;
  /** The folder that holds systemd/ and launchd/. */
  templatesRoot: string;
  env: Env;
  /** This machine's, unless given. */
  platform?: NodeJS.Platform;
};

/** `active` and `linger` are null where the manager cannot say. */
export type ServiceState = { installed: boolean; active: boolean | null; linger: boolean | null };

/** What the daemon and the CLIs that it polls need to find programs, reach the network and keep WSL running. */
const CARRIED =
  /^(PATH|WSL_DISTRO_NAME|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE)$/;
/** Set only in the service's environment. */
const MARKER = 'AIQ_SERVICE';
/** Asking for a program's version takes milliseconds. */
const VERSION_TIMEOUT_MS = 5000;

const holdsLogin = ([name, value]: [string, string]): boolean => /_proxy$/i.test(name) && value.includes('@');
const carriedVariables = (env: Env): [string, string][] =>
  Object.entries({ ...env, ...(env.PATH && { PATH: lastingSearchPath(env.PATH) }) }).filter(([name]) =>
    CARRIED.test(name),
  );

function managerOf(s: ServiceSetting): ServiceManager {
  const name = s.isDefaultData ? 'aiq' : `aiq-${createHash('sha256').update(s.dataDir).digest('hex').slice(0, 8)}`;
  const manager = (s.platform ?? process.platform) === 'darwin' ? launchd : systemd;
  return manager(name, s.env.HOME || homedir(), s.env);
}

/** The service's file and where it belongs. Changes nothing. */
export function renderService(s: ServiceSetting): { path: string; text: string } {
  const manager = managerOf(s);
  const variables: [string, string][] = [
    [MARKER, '1'],
    ['AIQ_DATA_DIR', s.dataDir],
    ['AIQ_CONFIG', s.configFile],
    ...carriedVariables(s.env).filter((variable) => !holdsLogin(variable)),
  ];
  for (const [name, value] of [...variables, ["aiq's path", s.launcher] as const]) {
    if (/\p{Cc}/u.test(value)) throw new UserError(`A service cannot hold the control character in ${name}.`);
  }
  const fields = manager.fields(s.launcher, variables);
  const template = readFileSync(join(s.templatesRoot, manager.template), 'utf8');
  return { path: manager.path, text: template.replace(/\{\{(\w+)\}\}/g, (all, key: string) => fields[key] ?? all) };
}

/** Installs or updates the service, and hands it the place of a running daemon. Gives sentences for the user. */
export async function installService(s: ServiceSetting): Promise<string[]> {
  const manager = managerOf(s);
  const { path, text } = renderService(s);
  const obstacle = await manager.unavailable();
  if (obstacle) {
    throw new UserError(
      `There is no user service manager here (${obstacle}). Run \`aiq daemon start\` from whatever starts at boot.`,
    );
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, text, { mode: 0o644 });
  await manage([s.launcher, 'daemon', 'stop'], { ...s.env, AIQ_DATA_DIR: s.dataDir, AIQ_CONFIG: s.configFile });
  await manager.load();
  const sentences = [`Installed ${path}. The daemon now starts at login and after a crash.`];
  for (const [name] of carriedVariables(s.env).filter(holdsLogin)) {
    sentences.push(`${name} holds a login, so it was left out of the service.`);
  }
  if ((await manager.lingers()) === false) {
    sentences.push('Linger is off: a logout ends the work, and a reboot waits for you. Run `loginctl enable-linger`.');
  }
  return sentences;
}

/** Stops and removes the service. Agents keep running. */
export async function uninstallService(s: ServiceSetting): Promise<string[]> {
  const manager = managerOf(s);
  if (!existsSync(manager.path)) return ['No service is installed for this data folder.'];
  const removeFile = () => rm(manager.path, { force: true });
  const obstacle = await manager.unavailable();
  if (obstacle) {
    await removeFile();
    return [`Removed ${manager.path}, but could not ask the service manager to stop the daemon (${obstacle}).`];
  }
  await manager.unload(removeFile);
  return [`Removed ${manager.path}.`, 'Running agents go on. `aiq daemon start` supervises them again.'];
}

export async function serviceState(s: ServiceSetting): Promise<ServiceState> {
  const manager = managerOf(s);
  const installed = existsSync(manager.path);
  const [active, linger] = await Promise.all([installed && manager.isActive(), manager.lingers()]);
  return { installed, active, linger };
}

/** Asks the manager to start the daemon. False if there is no service or it would not start. */
export async function startService(s: ServiceSetting): Promise<boolean> {
  const manager = managerOf(s);
  if (!existsSync(manager.path)) return false;
  return manager.start().then(
    () => true,
    () => false,
  );
}

/**
 * The prefix that runs a command outside the unit's control group, given the daemon's own environment. Empty unless
 * systemd started the daemon as aiq's service: launchd has no such group.
 */
export function outsideService(env: Env): string[] {
  const systemdRun = env[MARKER] && env.INVOCATION_ID && findExecutable('systemd-run', env);
  if (!systemdRun) return [];
  const about = execaSync(systemdRun, ['--version'], {
    env,
    extendEnv: false,
    reject: false,
    timeout: VERSION_TIMEOUT_MS,
  });
  const version = Number(/^systemd (\d+)/.exec(about.stdout ?? '')?.[1]);
  const flags = [
    // One command that runs out of memory would otherwise end every agent. Earlier versions refuse the setting.
    ...(version >= 253 ? ['--property=OOMPolicy=continue'] : []),
    // A $ in the command may otherwise be expanded.
    ...(version >= 254 ? ['--expand-environment=no'] : []),
  ];
  // systemd-run finds the manager by this variable, which the command's own environment may lack.
  const manager = env.XDG_RUNTIME_DIR ? ['/usr/bin/env', `XDG_RUNTIME_DIR=${env.XDG_RUNTIME_DIR}`] : [];
  return [...manager, systemdRun, '--user', '--scope', '--quiet', '--collect', ...flags, '--'];
}
