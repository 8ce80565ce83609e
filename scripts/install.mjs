// Usage: install.mjs PREFIX     Installs this checkout as npm would into PREFIX, with nothing that only its tests need.
// It is made ready beside the aiq that is there, and takes that one's place only once it works.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { checkNode, fail, installEnv, installTmux, loadsSqlite, manifest, mustRun, root, say } from './steps.mjs';

const PACKAGE = 'lib/node_modules/aiq';
const ENTRY = `../${PACKAGE}/bin/aiq.cjs`;
const SQLITE = 'node_modules/better-sqlite3';
const ADDON = `${SQLITE}/build/Release/better_sqlite3.node`;
const PROGRESS_MS = 10_000;
const LAST_LINES = 25;

const prefix = resolve(process.argv[2] ?? fail('Usage: install.mjs PREFIX'));
const command = join(prefix, 'bin/aiq');
const installed = join(prefix, PACKAGE);

/** Runs npm, and tells of its progress and of each download that it has to try again. @type {(what: string, args: string[]) => Promise<void>} */
async function npm(what, args) {
  say(what);
  const child = spawn('npm', [...args, '--loglevel=http'], {
    cwd: root,
    env: installEnv(),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  /** @type {string[]} */
  const lines = [];
  let downloads = 0;
  createInterface(child.stderr).on('line', (line) => {
    if (/ attempt \d+ failed/.test(line)) say(line.replace(/^npm http fetch /, ''));
    else if (line.startsWith('npm http')) downloads += Number(line.includes('.tgz'));
    else lines.push(line);
  });
  const began = Date.now();
  const tell = () =>
    say(`  ${Math.round((Date.now() - began) / 1000)} s${downloads > 0 ? `, ${downloads} packages` : ''}`);
  const timer = setInterval(tell, PROGRESS_MS);
  const [code] = await once(child, 'close');
  clearInterval(timer);
  if (code !== 0) fail(`npm failed, and nothing was changed:\n${lines.slice(-LAST_LINES).join('\n')}`);
}

/** @param {string} folder */
const sqliteVersion = (folder) => JSON.parse(fs.readFileSync(join(folder, SQLITE, 'package.json'), 'utf8')).version;

/** Takes over the addon that was built for `donor`, if it is of the same SQLite and works with this Node. @type {(donor: string, folder: string) => boolean} */
function reuseSqlite(donor, folder) {
  if (!fs.existsSync(join(donor, ADDON)) || sqliteVersion(donor) !== sqliteVersion(folder)) return false;
  fs.mkdirSync(dirname(join(folder, ADDON)), { recursive: true });
  fs.copyFileSync(join(donor, ADDON), join(folder, ADDON));
  if (loadsSqlite(folder)) return true;
  fs.rmSync(join(folder, ADDON));
  return false;
}

/** Makes a working aiq under the prefix `stage`. @param {string} stage */
async function build(stage) {
  const folder = join(stage, PACKAGE);
  // --prefix also moves the global npmrc, and with it a company's registry and CA.
  const npmrc = execFileSync('npm', ['config', 'get', 'globalconfig'], { cwd: root, encoding: 'utf8' }).trim();
  const there = ['--global', '--prefix', stage, '--globalconfig', npmrc];
  const tarball = join(stage, `${manifest.name}-${manifest.version}.tgz`);
  fs.mkdirSync(join(stage, 'lib'));
  await npm('packing this checkout', ['pack', '--pack-destination', stage]);
  await npm('fetching its libraries', ['install', ...there, '--ignore-scripts', '--no-audit', '--no-fund', tarball]);
  // On Node 22 and later the library comes with its addon.
  if (!loadsSqlite(folder)) {
    if ([installed, root].some((donor) => reuseSqlite(donor, folder))) say('using the SQLite that is built already');
    else await npm('building SQLite, which can take two minutes', ['rebuild', ...there, 'better-sqlite3']);
  }
  if (!loadsSqlite(folder)) fail(`SQLite does not load on Node ${process.versions.node}, so nothing was changed.`);
  say('building aiq');
  mustRun([process.execPath, join(folder, 'scripts/bundle.mjs')]);
}

checkNode();
const present = fs.lstatSync(command, { throwIfNoEntry: false });
if (present && !(present.isSymbolicLink() && fs.readlinkSync(command).endsWith('/aiq.cjs')))
  fail(`${command} is another program, perhaps the Go aiq. Move it away, or set AIQ_PREFIX to another folder.`);
installTmux();

for (const path of [command, installed]) fs.mkdirSync(dirname(path), { recursive: true });
const stage = fs.mkdtempSync(join(prefix, 'lib/.aiq-'));
process.on('exit', () => fs.rmSync(stage, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail('stopped'));
await build(stage);

if (fs.existsSync(installed)) fs.renameSync(installed, join(stage, 'earlier'));
fs.renameSync(join(stage, PACKAGE), installed);
fs.symlinkSync(ENTRY, `${command}.${process.pid}`);
fs.renameSync(`${command}.${process.pid}`, command);
