import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** A header's own fields come before the model's instructions and fit in this. */
const HEADER_FIELDS_BYTES = 4096;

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

/** Whether `/side` began this rollout. Its hooks look like those of a new conversation. */
export const isSideThread = (path: string): boolean =>
  /^[^\n]*"attached_thread":true/.test(readRange(path, 0, HEADER_FIELDS_BYTES).toString());
