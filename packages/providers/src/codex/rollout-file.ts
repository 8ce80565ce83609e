import { readRange } from '../file-range.ts';

/** A header's own fields come before the model's instructions and fit in this. */
const HEADER_FIELDS_BYTES = 4096;

/** Whether `/side` began this rollout. Its hooks look like those of a new conversation. */
export const isSideThread = (path: string): boolean =>
  /^[^\n]*"attached_thread":true/.test(readRange(path, 0, HEADER_FIELDS_BYTES).toString());
