// Usage: node scripts/run-ts.mjs FILE.ts [ARGS...]     Runs a TypeScript program, which Node 20 cannot do by itself.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const [entry] = process.argv.splice(2, 1);
if (!entry) {
  console.error('Usage: node scripts/run-ts.mjs FILE.ts [ARGS...]');
  process.exit(2);
}

/** @type {import('esbuild').Plugin} */
const sources = {
  name: 'sources',
  setup(bundler) {
    bundler.onResolve({ filter: /^@aiq\// }, ({ path }) => ({
      path: join(root, path.replace(/^@aiq\/([^/]+)\/(.+)$/, 'packages/$1/src/$2.ts')),
    }));
    // Each file keeps its own folder, though it runs from the bundle's.
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.dirname', () => JSON.stringify(dirname(path))),
      loader: 'ts',
    }));
  },
};

// Inside node_modules, so that the bundle finds the libraries.
const cache = join(root, 'node_modules/.cache');
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, 'run-ts-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const outfile = join(folder, 'main.mjs');
await build({
  entryPoints: [resolve(entry)],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  sourcemap: 'inline',
  plugins: [sources],
});
process.setSourceMapsEnabled(true);
await import(pathToFileURL(outfile).href);
