/** Parts of files that may be of any size, or missing. */
import { closeSync, openSync, readSync, statSync } from 'node:fs';

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** The bytes that the file has between two offsets. */
export function readRange(path: string, from: number, to: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, Math.min(to, sizeOf(path)) - from));
  if (bytes.length === 0) return bytes;
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
  } finally {
    closeSync(file);
  }
}

/** Holds all of a run that was refused at its first request, with the vendor's instructions and a long prompt. */
const TAIL_BYTES = 1024 * 1024;

/** The whole lines at the end of a transcript of any size. None if there is no such file. */
export function lastLines(path: string): string[] {
  const size = sizeOf(path);
  const lines = readRange(path, Math.max(0, size - TAIL_BYTES), size)
    .toString()
    .split('\n');
  return lines.slice(size > TAIL_BYTES ? 1 : 0, -1);
}
