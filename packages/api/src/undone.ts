import { clip } from '@aiq/core/text';
import type { Undone } from './operations.ts';

/** What an undo did, and what it could not do. */
export const undoneWords = ({ to, label, left_alone, gone, notes }: Undone): string[] => [
  `The workspace is back at restore point ${to} (${label}).`,
  ...notes,
  ...(left_alone.length > 0
    ? [`These were left alone, since they are not saved: ${clip(left_alone.join(', '), 1000)}`]
    : []),
  ...(gone.length > 0
    ? [`These were never saved, and have been moved or deleted: ${clip(gone.join(', '), 1000)}`]
    : []),
];
