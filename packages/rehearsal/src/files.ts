import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** The result of `read`, or `fallback` if it throws: for files and processes that may be gone. */
export function attempt<T, F = undefined>(read: () => T, fallback?: F): T | F {
  try {
    return read();
  } catch {
    return fallback as F;
  }
}

/** Writes a file, with its folders, and returns its path. */
export function write(path: string, text: string, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
  return path;
}

export const writeJson = (path: string, value: unknown): string => write(path, JSON.stringify(value, null, 2), 0o600);
