import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import type { Cli } from '../cli.ts';

const WRAPPER = '/@openai/codex/bin/codex.js';

/** pnpm's launcher is about a kilobyte; the native executable is hundreds of megabytes. */
const MAX_LAUNCHER_BYTES = 16_384;

/** The npm package's wrapper script, if `binary` is a package manager's link or launcher for it. */
function wrapperBehind(binary: string): string | null {
  if (!existsSync(binary)) return null;
  const real = realpathSync.native(binary);
  if (real.endsWith(WRAPPER)) return real;
  if (statSync(real).size > MAX_LAUNCHER_BYTES) return null;
  const target = /^\s*exec node +"\$basedir\/([^"]+)" "\$@"$/m.exec(readFileSync(real, 'utf8'))?.[1];
  const script = target?.endsWith(WRAPPER) && resolve(dirname(real), target);
  return script && existsSync(script) ? realpathSync.native(script) : null;
}

function managerOf(root: string): string {
  if (root.includes('/.pnpm/')) return 'PNPM';
  return root.includes('/.bun/install/global/') ? 'BUN' : 'NPM';
}

/**
 * What to run for `cli`. The npm wrapper costs a Node start and only picks a native executable, so that one is run
 * directly, with the variables that the wrapper would add. Any other binary, a user's own script included, stays.
 */
export function codexExecutable({ binary, env }: Pick<Cli, 'binary' | 'env'>): { file: string; env: Env } {
  const wrapper = wrapperBehind(binary);
  if (!wrapper) return { file: binary, env };
  const root = dirname(dirname(wrapper));
  const cpu = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
  const system = process.platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl';
  const name = `codex-${process.platform}-${process.arch}`;
  const file = [join(root, 'node_modules/@openai', name), join(root, '..', name), root]
    .map((dir) => join(dir, 'vendor', `${cpu}-${system}`, 'bin/codex'))
    .find((path) => existsSync(path));
  if (!file) return { file: binary, env };
  return {
    file: realpathSync.native(file),
    env: { ...env, CODEX_MANAGED_PACKAGE_ROOT: root, [`CODEX_MANAGED_BY_${managerOf(root)}`]: '1' },
  };
}
