// Usage: bundle.mjs [FOLDER]     Builds dist/, or FOLDER: one small bundle for the command line, and one for each command, which loads only when it runs.
import { mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { bundleDashboard } from './bundle-dashboard.mjs';
import { sqliteInside } from './bundle-sqlite.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = process.argv[2] ?? join(root, 'dist');
const commands = readdirSync(join(root, 'packages/cli/src/commands')).filter((name) => /^[\w-]+\.ts$/.test(name));

// An installed copy has no workspace links.
const alias = Object.fromEntries(
  readdirSync(join(root, 'packages')).map((name) => [`@aiq/${name}`, `./packages/${name}/src`]),
);

/** @type {import('esbuild').Plugin} */
const commandsApart = {
  name: 'commands-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/commands\/[\w-]+\.ts$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path: `./${basename(path, '.ts')}.cjs`, external: true } : undefined,
    );
  },
};

const { outputFiles } = await build({
  absWorkingDir: root,
  alias,
  entryPoints: [...commands.map((name) => `packages/cli/src/commands/${name}`), 'packages/cli/src/main.ts'],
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
  plugins: [commandsApart, sqliteInside(root)],
  write: false,
  logLevel: 'warning',
});

// The entry goes last, since its presence says that the rest is there.
for (const { path, contents } of [...(await bundleDashboard(root, alias)), ...outputFiles].toSorted(
  (a, b) => Number(a.path.endsWith('main.cjs')) - Number(b.path.endsWith('main.cjs')),
)) {
  const target = join(dist, relative(join(root, 'dist'), path));
  mkdirSync(dirname(target), { recursive: true });
  writeFileAtomic.sync(target, Buffer.from(contents), { fsync: false });
}
