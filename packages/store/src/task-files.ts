/** A task's own folder: its log, and while it is open its environment and its running milestone's files. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sizeOf } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import type { Paths } from './paths.ts';

export const tasksDir = (paths: Paths): string => join(paths.data, 'tasks');
export const taskDir = (paths: Paths, id: string): string => join(tasksDir(paths), id);
export const logFile = (paths: Paths, id: string): string => join(taskDir(paths, id), 'log');

/** Little enough for one reply to a browser. */
const LOG_CHUNK_BYTES = 256 * 1024;

export interface LogChunk {
  text: string;
  /** Where the next read begins. */
  offset: number;
  /** The log already goes on past `offset`. */
  more: boolean;
}

/** The next piece of a task's log, cut between characters. A negative `offset` counts from the end. */
export function readTaskLog(paths: Paths, id: string, offset = 0): LogChunk {
  const file = logFile(paths, id);
  if (!/^\w+$/.test(id) || !existsSync(file)) return { text: '', offset: 0, more: false };
  const size = sizeOf(file);
  const from = offset < 0 ? Math.max(0, size + offset) : Math.min(offset, size);
  const bytes = readRange(file, from, from + LOG_CHUNK_BYTES + 1);
  const isInsideCharacter = (at: number) => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  let [start, end] = [0, Math.min(bytes.length, LOG_CHUNK_BYTES)];
  while (isInsideCharacter(start)) start++;
  while (end > start && isInsideCharacter(end)) end--;
  return { text: bytes.toString('utf8', start, end), offset: from + end, more: from + end < size };
}
