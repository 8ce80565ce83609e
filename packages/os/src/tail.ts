import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { sizeOf } from './files.ts';

/** Reads parts of files of any size. One that is missing or may not be read counts as empty. */

/** Only a pasted image or a dumped file makes a longer line, and neither is a signal. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
/** Large enough that system calls do not count, small enough to stay in the processor's cache. */
const CHUNK_BYTES = 256 * 1024;
/** More files than are ever being written at once. */
const MAX_TORN_FILES = 256;
const NEWLINE = 0x0a;

/** For each file that ends in a long torn line: which line it is, and how far it is known to have no end. */
const tornLines = new Map<string, { line: string; searchedTo: number }>();

function withFile<T>(path: string, missing: T, use: (fd: number, stats: Stats) => T): T {
  let fd: number;
  try {
    // Opening a FIFO would otherwise wait for a writer.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    // Running out of file descriptors says nothing about the file.
    if (/^E[MN]FILE$/.test(`${(error as NodeJS.ErrnoException).code}`)) throw error;
    return missing;
  }
  try {
    const stats = fstatSync(fd);
    return stats.isFile() ? use(fd, stats) : missing;
  } finally {
    closeSync(fd);
  }
}

function readAt(fd: number, position: number, buffer: Buffer): Buffer {
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
}

/**
 * Gives each complete line of an append-only file from `offset` on, with the offset after it, and returns the offset
 * for next time. A file that has become shorter than `offset` is read on from its end. With `mostBytes` it returns
 * early, once it has given about that much.
 */
export function readLines(
  path: string,
  offset: number,
  onLine: (line: string, end: number) => void,
  mostBytes = Infinity,
): number {
  return withFile(path, offset, (fd, { size, ino, birthtimeMs }) => {
    const torn = tornLines.get(path);
    tornLines.delete(path);
    if (size <= offset) return size;
    let start = offset;
    const lineId = (): string => `${ino} ${birthtimeMs} ${start}`;
    let position = torn?.line === lineId() && torn.searchedTo <= size ? torn.searchedTo : offset;
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
    while (position < size) {
      const chunk = readAt(fd, position, buffer);
      if (chunk.length === 0) break;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
        const length = position + at - start;
        const end = position + at + 1;
        if (start >= position) onLine(chunk.toString('utf8', start - position, at), end);
        else if (length <= MAX_LINE_BYTES) onLine(readAt(fd, start, Buffer.allocUnsafe(length)).toString(), end);
        start = end;
      }
      position += chunk.length;
      if (start - offset >= mostBytes) return start;
    }
    if (position - start > CHUNK_BYTES) {
      if (tornLines.size >= MAX_TORN_FILES) tornLines.clear();
      tornLines.set(path, { line: lineId(), searchedTo: position });
    }
    return start;
  });
}

/** The bytes that the file has between two offsets. */
export const readRange = (path: string, from: number, to: number): Buffer =>
  withFile<Buffer>(path, Buffer.alloc(0), (fd, { size }) =>
    readAt(fd, from, Buffer.allocUnsafe(Math.max(0, Math.min(to, size) - from))),
  );

/**
 * The complete lines that lie within `bytes` of one end of a file, in the file's order. A megabyte holds all of a run
 * that was refused at its first request, with the vendor's instructions and a long prompt.
 */
export function readEdge(path: string, edge: 'head' | 'tail', bytes = 1024 * 1024): string[] {
  const size = sizeOf(path);
  // One byte more tells whether the first line starts right at the cut.
  const isCut = edge === 'tail' && size > bytes;
  const text = isCut ? readRange(path, size - bytes - 1, size) : readRange(path, 0, bytes);
  return String(text)
    .split('\n')
    .slice(isCut ? 1 : 0, -1);
}
