/** Small questions about files that may be missing or unreadable. Shims load this, so it takes no library. */
import { accessSync, existsSync, realpathSync, renameSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { constants } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import type { Env } from './env.ts';

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const sizeOf = (path: string): number => statOf(path)?.size ?? 0;

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

export function mayAccess(path: string, mode: 'read' | 'run'): boolean {
  try {
    accessSync(path, mode === 'read' ? constants.R_OK : constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The first executable of that name on `env`'s PATH that `fits`. A name with a slash is a path.
 * The `which` library would cost every launch 2 ms.
 */
export function findExecutable(name: string, env: Env, fits = (_path: string) => true): string | undefined {
  const dirs = name.includes('/') ? [''] : (env.PATH?.split(delimiter) ?? []);
  const isExecutable = (path: string) => existsSync(path) && mayAccess(path, 'run') && statOf(path)?.isFile();
  return dirs.map((dir) => resolve(dir, name)).find((path) => isExecutable(path) && fits(path));
}

/** Several processes may write the same file at once, and a reader sees one of them whole. */
export function replaceFile(path: string, text: string, options: { mode?: number; flush?: boolean } = {}): void {
  const draft = `${path}.aiq-${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600, ...options });
  renameSync(draft, path);
}
