import { basename } from 'node:path';
import { build } from 'esbuild';

/**
 * Builds the browser app into dist/dashboard/, and the daemon's side of it into dist/site.cjs.
 * @type {(root: string, alias: Record<string, string>) => Promise<import('esbuild').OutputFile[]>}
 */
export async function bundleDashboard(root, alias) {
  /** @satisfies {import('esbuild').BuildOptions} */
  const common = { absWorkingDir: root, alias, bundle: true, write: false, logLevel: 'warning' };
  const results = await Promise.all([
    build({
      ...common,
      entryPoints: ['app.tsx', 'plot.ts', 'screen.ts', 'icon.svg'].map((name) => `packages/dashboard/src/${name}`),
      outdir: 'dist/dashboard',
      format: 'esm',
      target: 'es2022',
      // An installed copy has no tsconfig.json.
      tsconfigRaw: { compilerOptions: { jsx: 'react-jsx', jsxImportSource: 'preact' } },
      loader: { '.svg': 'copy' },
      minify: true,
      plugins: [
        {
          // uPlot and xterm.js are most of the app's weight, and load when a chart or a terminal is first shown.
          name: 'libraries-apart',
          setup(bundler) {
            bundler.onResolve({ filter: /\/(plot|screen)\.ts$/ }, ({ path, kind }) =>
              kind === 'dynamic-import' ? { path: `./${basename(path, '.ts')}.js`, external: true } : undefined,
            );
          },
        },
      ],
    }),
    build({
      ...common,
      entryPoints: ['packages/daemon/src/web/site.ts'],
      outfile: 'dist/site.cjs',
      platform: 'node',
      format: 'cjs',
      target: 'node20',
      supported: { 'dynamic-import': false },
      external: ['better-sqlite3', 'node-pty'],
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
    }),
  ]);
  return results.flatMap(({ outputFiles }) => outputFiles);
}
