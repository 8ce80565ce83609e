import { closeSync, openSync, readSync } from 'node:fs';

/** The first `limit` bytes of a file or a pipe. */
export function readStart(path: string | number, limit: number): Buffer {
  const fd = typeof path === 'number' ? path : openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafeSlow(limit);
    let length = 0;
    for (let read = 1; read > 0 && length < limit; length += read)
      read = readSync(fd, buffer, length, limit - length, null);
    return buffer.subarray(0, length);
  } finally {
    if (fd !== path) closeSync(fd);
  }
}

/** A text file that a person wrote, without its byte-order mark and with plain newlines. Errors name the cause. */
export function readTextFile(path: string | number, limit: number): string {
  const bytes = readStart(path, limit + 1);
  if (bytes.length > limit) throw new Error(`it is larger than ${limit / 1024} KB`);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
  } catch {}
  throw new Error('it is not UTF-8 text; save it as UTF-8');
}
