// Usage: bundle.mjs [FOLDER]     Builds dist/, or FOLDER: one bundle for the command line with its quickest commands, and one for each other command.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { bundleDashboard } from './bundle-dashboard.mjs';
import { sqliteInside } from './bundle-sqlite.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = process.argv[2] ?? join(root, 'dist');
/** People and scripts wait for these. Inside the command line's bundle they share its modules, which then load once. */
const QUICK = ['run.ts', 'status.ts', 'long-list.ts', 'queue-list.ts'];
const commands = readdirSync(join(root, 'packages/cli/src/commands')).filter(
  (name) => /^[\w-]+\.ts$/.test(name) && !QUICK.includes(name),
);

// An installed copy has no workspace links.
const alias = Object.fromEntries(
  readdirSync(join(root, 'packages')).map((name) => [`@aiq/${name}`, `./packages/${name}/src`]),
);

/** @type {import('esbuild').Plugin} */
const commandsApart = {
  name: 'commands-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/commands\/[\w-]+\.ts$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && commands.includes(basename(path))
        ? { path: `./${basename(path, '.ts')}.cjs`, external: true }
        : undefined,
    );
    // It is large, and the quick commands seldom start a process with it.
    bundler.onResolve({ filter: /^execa$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './execa.cjs', external: true },
    );
  },
};

/**
 * Secretlint's profiler has no switch. It keeps a mark of every scan and searches them all at the next, which after a
 * hundred scans holds the daemon up for seconds.
 * @type {import('esbuild').Plugin}
 */
const withoutProfiler = {
  name: 'without-profiler',
  setup(bundler) {
    bundler.onResolve({ filter: /^@secretlint\/profiler$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export const secretLintProfiler = { mark() {} };',
    }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: root,
  alias,
  entryPoints: [
    ...commands.map((name) => `packages/cli/src/commands/${name}`),
    { in: 'execa', out: 'execa' },
    'packages/cli/src/main.ts',
  ],
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // `require` starts quicker than Node's loader for ES modules.
  supported: { 'dynamic-import': false },
  external: ['node-pty'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [commandsApart, withoutProfiler, sqliteInside(root)],
  write: false,
  logLevel: 'warning',
});

/** esbuild leaves regular expressions as they are, and one wide character makes V8 keep a whole source at twice its size. */
const ascii = (/** @type {string} */ code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

// What V8 compiled of the last bundles is of no more use.
rmSync(join(dist, 'compiled'), { recursive: true, force: true, maxRetries: 3 });
// The entry goes last, since its presence says that the rest is there.
for (const { path, text } of [...(await bundleDashboard(root, alias)), ...outputFiles].toSorted(
  (a, b) => Number(a.path.endsWith('main.cjs')) - Number(b.path.endsWith('main.cjs')),
)) {
  const target = join(dist, relative(join(root, 'dist'), path));
  mkdirSync(dirname(target), { recursive: true });
  writeFileAtomic.sync(target, path.endsWith('.cjs') ? ascii(text) : text, { fsync: false });
}
