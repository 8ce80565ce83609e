// Bundles better-sqlite3's JavaScript, which as twenty files and a search for its addon costs each start 7 ms.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';

/** Version 13 crashes an older Node instead of refusing it. */
const leastNodeFor = (/** @type {string} */ version) => (Number.parseInt(version, 10) >= 13 ? 22 : 20);

/** The addon that the library loads on this machine, as far as this Node can find out. */
function addonOf(/** @type {string} */ home, /** @type {string} */ version) {
  const built = join(home, 'build/Release/better_sqlite3.node');
  if (existsSync(built) || Number.parseInt(process.versions.node, 10) < leastNodeFor(version)) return built;
  const require = createRequire(join(home, 'package.json'));
  new (require(home))(':memory:').close();
  return Object.keys(require.cache).find((path) => path.startsWith(home) && path.endsWith('.node')) ?? built;
}

/** Stands for the library, and loads its addon at the first use. bin/aiq.cjs gives every bundle `__root`. */
function loader(/** @type {string} */ root) {
  const home = dirname(realpathSync(createRequire(join(root, 'package.json')).resolve('better-sqlite3/package.json')));
  const { version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  return `
    let addon;
    export default function Database(file, options) {
      if (parseInt(process.versions.node) < ${leastNodeFor(version)}) {
        throw Object.assign(new Error('better-sqlite3 ${version} needs a newer Node'), { code: 'ERR_DLOPEN_FAILED' });
      }
      if (!addon) {
        const loaded = { exports: {} };
        process.dlopen(loaded, __root + ${JSON.stringify(`/${relative(root, addonOf(home, version))}`)});
        addon = loaded.exports;
      }
      return new (require(${JSON.stringify(join(home, 'lib/index.js'))}))(file, { ...options, nativeBinding: addon });
    }`;
}

/**
 * @param {string} root
 * @returns {import('esbuild').Plugin}
 */
export const sqliteInside = (root) => ({
  name: 'sqlite-inside',
  setup(bundler) {
    bundler.onResolve({ filter: /^better-sqlite3$/ }, ({ path }) => ({ path, namespace: 'sqlite' }));
    bundler.onResolve({ filter: /^bindings$/ }, () => ({ external: true }));
    bundler.onLoad({ filter: /./, namespace: 'sqlite' }, () => ({ contents: loader(root), resolveDir: root }));
  },
});
