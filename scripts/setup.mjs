// Makes a checkout ready to run: dependencies, native modules, tmux and the bundle. It does only what is missing, asks
// nothing, and leaves stdout to the program that follows. It runs before any library is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The commands that install tmux, by package manager. All but Homebrew need root. */
const TMUX_INSTALLS = {
  brew: ['brew install tmux'],
  'apt-get': ['apt-get update', 'apt-get install -y tmux'],
  dnf: ['dnf install -y tmux'],
  pacman: ['pacman -S --noconfirm tmux'],
  zypper: ['zypper -n install tmux'],
  apk: ['apk add tmux'],
};

/** @param {string} text */
const say = (text) => console.error(`aiq setup: ${text}`);

/** @param {string} command */
const isOnPath = (command) => (process.env.PATH ?? '').split(':').some((dir) => existsSync(join(dir, command)));

/**
 * @param {string[]} argv
 * @param {'ignore' | 2} output
 */
function succeeds([command = '', ...args], output = 2) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { cwd: root, env, stdio: ['ignore', output, output] }).status === 0;
}

/** @param {string} reason */
function fail(reason) {
  say(reason);
  process.exit(1);
}

/** @param {string[]} argv */
function mustRun(argv) {
  if (!succeeds(argv)) fail(`this command failed: ${argv.join(' ')}`);
}

function checkNode() {
  const least = manifest.engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    fail(`aiq needs Node ${least} or later, and this is ${process.versions.node}`);
  }
}

function installDependencies() {
  const stampFile = join(root, 'node_modules/.aiq-setup');
  const lock = createHash('sha256').update(readFileSync(join(root, 'pnpm-lock.yaml')));
  const stamp = `${lock.digest('hex')} ${process.platform} ${process.arch} ${process.versions.modules}\n`;
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  const pnpm = ['npx', '-y', manifest.packageManager];
  say('installing dependencies; the first time, this can take a few minutes');
  mustRun([...pnpm, 'install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false']);
  // pnpm keeps a module that was built for another Node. The others that are native work on every version.
  if (!succeeds([process.execPath, '-e', "new (require('better-sqlite3'))(':memory:')"], 'ignore')) {
    say(`rebuilding SQLite for Node ${process.versions.node}`);
    mustRun([...pnpm, 'rebuild', 'better-sqlite3']);
  }
  writeFileSync(stampFile, stamp);
}

/** Carries on without tmux, since many commands need none. */
function installTmux() {
  if (isOnPath('tmux')) return;
  const [manager, commands] = Object.entries(TMUX_INSTALLS).find(([name]) => isOnPath(name)) ?? [];
  if (!commands) return say('tmux is missing. Install it with your package manager.');
  const sudo = manager === 'brew' || process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  if (sudo.length === 0 || succeeds([...sudo, 'true'], 'ignore')) {
    say('installing tmux');
    for (const command of commands) succeeds([...sudo, ...command.split(' ')]);
  }
  if (isOnPath('tmux')) return;
  const line = commands.map((command) => (sudo.length > 0 ? `sudo ${command}` : command)).join(' && ');
  say(`tmux is missing. Install it with: ${line}`);
}

checkNode();
installDependencies();
installTmux();
mustRun([process.execPath, join(root, 'scripts/bundle.mjs')]);
