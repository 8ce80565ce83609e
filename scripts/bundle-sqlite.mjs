// Bundles better-sqlite3's JavaScript, which as twenty files and a search for its addon costs each start 7 ms.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';

/**
 * The installed library's version, and the path inside it of the addon that it loads here. Null if it loads none.
 * @param {string} root
 */
function installed(root) {
  const require = createRequire(join(root, 'package.json'));
  try {
    const home = dirname(realpathSync(require.resolve('better-sqlite3/package.json')));
    new (require('better-sqlite3'))(':memory:').close();
    const addon = Object.keys(require.cache).find((path) => path.startsWith(home) && path.endsWith('.node'));
    const { version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
    return addon ? { home, version, addon: relative(home, addon) } : null;
  } catch {
    return null;
  }
}

/**
 * The JavaScript and the addon must be of one version, and a tarball may be installed with another version or on
 * another system than it was built with. There the library is loaded in the usual way. Either waits for the first use.
 * @param {{ home: string, version: string, addon: string }} library
 */
const loader = ({ home, version, addon }) => `
  const home = __dirname + '/../node_modules/better-sqlite3/';
  function matchingAddon() {
    try {
      const { version } = JSON.parse(require('node:fs').readFileSync(home + 'package.json', 'utf8'));
      if (version !== ${JSON.stringify(version)}) return undefined;
      const addon = { exports: {} };
      process.dlopen(addon, home + ${JSON.stringify(addon)});
      return addon.exports;
    } catch {}
  }
  let nativeBinding;
  export default function Database(file, options) {
    nativeBinding ??= matchingAddon();
    if (!nativeBinding) return new (require('better-sqlite3'))(file, options);
    return new (require(${JSON.stringify(join(home, 'lib/index.js'))}))(file, { ...options, nativeBinding });
  }`;

/**
 * @param {string} root
 * @returns {import('esbuild').Plugin}
 */
export const sqliteInside = (root) => ({
  name: 'sqlite-inside',
  setup(bundler) {
    const library = installed(root);
    bundler.onResolve({ filter: /^(better-sqlite3|bindings)$/ }, ({ path, namespace }) =>
      library && path !== 'bindings' && namespace !== 'sqlite' ? { path, namespace: 'sqlite' } : { external: true },
    );
    bundler.onLoad(
      { filter: /./, namespace: 'sqlite' },
      () => library && { contents: loader(library), resolveDir: root },
    );
  },
});
