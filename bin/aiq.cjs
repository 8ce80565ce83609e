#!/usr/bin/env node
const fs = require('node:fs');
const { Script } = require('node:vm');

const root = __dirname.slice(0, -'/bin'.length);
const dist = fs.existsSync(`${root}/dist/main.cjs`) ? `${root}/dist` : require('./first-run.cjs').bundles(root);
const cacheDir = `${dist}/compiled`;
/** More kinds of call than anyone makes often. The oldest go, and are written again if they are needed. */
const MOST_CACHES = 100;
const args = process.argv.slice(2);
const isShim = /^--shim-(plan|run)$/.test(args[0] ?? '');
/**
 * V8 compiles a function when it first runs, so each kind of call has its own cache, which its first success writes.
 * The kind is the command, or the shim's mode and provider, and the first flag after them.
 */
const kind = [
  ...(isShim ? [args[0], args[3]] : args.slice(0, 2)),
  args.slice(2).find((word) => /^--?[a-z-]+$/.test(word)),
].join('_');
/** @type {Map<string, { exports: any }>} */
const loaded = new Map();

/**
 * Keeps what V8 has compiled by the end of this run. An installation that cannot be written to goes without.
 * @param {string} file @param {Buffer} stamp @param {Script} script
 */
function saveCode(file, stamp, script) {
  try {
    fs.mkdirSync(cacheDir, { recursive: true });
    fs.writeFileSync(`${file}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]));
    fs.renameSync(`${file}.${process.pid}`, file);
    const saved = fs.readdirSync(cacheDir).map((name) => ({ name, at: fs.statSync(`${cacheDir}/${name}`).mtimeMs }));
    for (const { name } of saved.sort((a, b) => b.at - a.at).slice(MOST_CACHES)) fs.rmSync(`${cacheDir}/${name}`);
  } catch {}
}

/**
 * `require` for a bundle in dist/, with a cache of its compiled code, which Node 20 does not offer by itself.
 * @param {string} name
 */
function load(name) {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = `${dist}/${name}`;
  const fd = fs.openSync(filename, 'r');
  const { ino, size, ctimeMs } = fs.fstatSync(fd);
  // Bundles are ASCII, which needs no decoding.
  const source = fs.readFileSync(fd, 'latin1');
  fs.closeSync(fd);
  // V8 checks a cache against its own version, but of the source only the length.
  const stamp = Buffer.from(`${ino} ${size} ${ctimeMs}\n`);
  const cache = `${cacheDir}/${name}_${encodeURIComponent(kind)}_${process.version}`;
  let cachedData;
  try {
    const bytes = fs.readFileSync(cache);
    if (stamp.equals(bytes.subarray(0, stamp.length))) cachedData = bytes.subarray(stamp.length);
  } catch {}
  const script = new Script(`(function(exports,require,module,__filename,__dirname,__root){${source}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', (code) => code === 0 && saveCode(cache, stamp, script));
  const bundle = { exports: {} };
  loaded.set(name, bundle);
  /** @param {string} id */
  const need = (id) => (/^\.\/[\w-]+\.cjs$/.test(id) ? load(id.slice(2)) : require(id));
  script.runInThisContext()(bundle.exports, Object.assign(need, require), bundle, filename, dist, root);
  return bundle.exports;
}

// V8's defaults trade memory for speed in hot loops, which the daemon does not have: fifty moves leave it at 175 MB with
// them, and at 65 MB with these. They come before the loading, since V8 rejects a cache from under other flags.
if (args[0] === 'daemon' && args[1] === 'run')
  require('node:v8').setFlagsFromString('--semi-space-growth-factor=1 --optimize-for-size --no-opt --no-maglev');

// A shim has nothing for the command line's parser to do.
if (isShim) load('shim-launch.cjs').launch(args);
else load('main.cjs');
