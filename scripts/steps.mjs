// The steps that setting up a checkout and installing it share. They ask nothing, leave stdout to the program that
// follows, and run before any library is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The commands that install tmux, by package manager. All but Homebrew need root. */
const TMUX_INSTALLS = {
  brew: ['brew install tmux'],
  'apt-get': ['apt-get update', 'apt-get install -y tmux'],
  dnf: ['dnf install -y tmux'],
  pacman: ['pacman -S --noconfirm tmux'],
  zypper: ['zypper -n install tmux'],
  apk: ['apk add tmux'],
};

const nodePrefix = dirname(dirname(process.execPath));

/**
 * The environment of npm and pnpm. To compile SQLite, node-gyp would download Node's headers from nodejs.org, which a
 * machine that reaches only its registry cannot do. Most installations of Node come with them.
 */
export const installEnv = () => ({
  ...(existsSync(join(nodePrefix, 'include/node/common.gypi')) && { npm_config_nodedir: nodePrefix }),
  ...process.env,
});

/** @param {string} text */
export const say = (text) => console.error(`aiq setup: ${text}`);

/** Every file of that name on PATH. @param {string} command */
export const onPath = (command) =>
  (process.env.PATH ?? '')
    .split(':')
    .map((dir) => join(dir, command))
    .filter((path) => existsSync(path));

/**
 * @param {string[]} argv
 * @param {'ignore' | 2} output
 */
export function succeeds([command = '', ...args], output = 2, cwd = root) {
  const env = { ...installEnv(), DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { cwd, env, stdio: ['ignore', output, output] }).status === 0;
}

/** @type {(reason: string) => never} */
export const fail = (reason) => {
  say(reason);
  process.exit(1);
};

/** @param {string[]} argv */
export function mustRun(argv, cwd = root) {
  if (!succeeds(argv, 2, cwd)) fail(`this command failed: ${argv.join(' ')}`);
}

export function checkNode() {
  const least = manifest.engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    fail(`aiq needs Node ${least} or later, and this is ${process.versions.node}`);
  }
}

/** Whether the SQLite of the aiq in `folder` works with this Node. @param {string} folder */
export const loadsSqlite = (folder) =>
  succeeds([process.execPath, '-e', "new (require('./node_modules/better-sqlite3'))(':memory:')"], 'ignore', folder);

/** Carries on without tmux, since many commands need none. */
export function installTmux() {
  if (onPath('tmux').length > 0) return;
  const [manager, commands] = Object.entries(TMUX_INSTALLS).find(([name]) => onPath(name).length > 0) ?? [];
  if (!commands) return say('tmux is missing. Install it with your package manager.');
  const sudo = manager === 'brew' || process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  if (sudo.length === 0 || succeeds([...sudo, 'true'], 'ignore')) {
    say('installing tmux');
    for (const command of commands) succeeds([...sudo, ...command.split(' ')]);
  }
  if (onPath('tmux').length > 0) return;
  const line = commands.map((command) => (sudo.length > 0 ? `sudo ${command}` : command)).join(' && ');
  say(`tmux is missing. Install it with: ${line}`);
}
