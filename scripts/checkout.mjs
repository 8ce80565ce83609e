// Makes a checkout ready to run: libraries, native modules, tmux and the bundle. It does only what is missing.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkNode, installTmux, loadsSqlite, manifest, mustRun, onPath, root, say } from './steps.mjs';

const PNPM = ['npx', '-y', manifest.packageManager];
const INSTALL = [...PNPM, 'install', '--config.confirmModulesPurge=false', '--config.updateNotifier=false'];
/** The packages of the CLIs that a rehearsal can run, by their commands. */
const CLIS = { claude: '@anthropic-ai/claude-code', codex: '@openai/codex' };
/** A shim is a few lines of sh. The CLIs themselves need not be read. */
const LARGEST_SHIM = 16_384;

/** Runs `work` unless the stamp in `file` says that it is done. @type {(file: string, stamp: string, work: () => void) => void} */
function once(file, stamp, work) {
  if (existsSync(file) && readFileSync(file, 'utf8') === stamp) return;
  work();
  writeFileSync(file, stamp);
}

/** @param {boolean} forTests */
function installLibraries(forTests) {
  const lock = createHash('sha256').update(readFileSync(join(root, 'pnpm-lock.yaml')));
  const made = `${lock.digest('hex')} ${process.platform} ${process.arch} ${process.versions.modules}`;
  once(join(root, 'node_modules/.aiq-setup'), `${made}${forTests ? '' : ' to run'}\n`, () => {
    say(`installing the libraries that aiq needs${forTests ? ' and its tests need' : ''}; this can take a few minutes`);
    mustRun([...INSTALL, '--frozen-lockfile', `--prod=${!forTests}`]);
    // pnpm keeps a module that was built for another Node. The others that are native work on every version.
    if (loadsSqlite(root)) return;
    say(`rebuilding SQLite for Node ${process.versions.node}`);
    mustRun([...PNPM, 'rebuild', 'better-sqlite3']);
  });
}

/** The tests' tools and pinned CLIs are over a gigabyte. A checkout that has them keeps them. @param {'run' | 'test'} purpose */
export function prepareCheckout(purpose) {
  checkNode();
  installLibraries(purpose === 'test' || existsSync(join(root, 'node_modules/vitest')));
  installTmux();
  mustRun([process.execPath, join(root, 'scripts/bundle.mjs')]);
}

/** @param {string} path */
const isShim = (path) => statSync(path).size <= LARGEST_SHIM && readFileSync(path, 'utf8').includes('\n# aiq shim\n');

/** Where no vendor's CLI is on PATH, fetches the tested ones into the checkout. Returns the folders to add to PATH. */
export function provideClis() {
  if (Object.keys(CLIS).some((name) => onPath(name).some((path) => !isShim(path)))) return [];
  const folder = join(root, 'node_modules/.aiq-clis');
  const dependencies = Object.fromEntries(Object.values(CLIS).map((name) => [name, manifest.devDependencies[name]]));
  const text = JSON.stringify({ private: true, dependencies });
  once(join(folder, '.aiq-setup'), text, () => {
    say('neither Claude Code nor Codex is installed, so the rehearsal gets copies of its own, inside this checkout');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), text);
    // It says whose install scripts may run.
    copyFileSync(join(root, 'pnpm-workspace.yaml'), join(folder, 'pnpm-workspace.yaml'));
    mustRun([...INSTALL, '--no-frozen-lockfile'], folder);
  });
  return [join(folder, 'node_modules/.bin')];
}
