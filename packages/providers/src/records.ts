import { readRange } from '@aiq/os/tail';
import { parseObject } from './loose-json.ts';

/** One of aiq's own records in a home. A missing or damaged one is empty, and is written again. */
export const readRecord = (path: string): Record<string, unknown> =>
  parseObject(String(readRange(path, 0, Infinity))) ?? {};
