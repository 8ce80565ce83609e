import { readRange, sizeOf } from './codex/rollout-file.ts';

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
