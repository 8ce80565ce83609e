import type { Undone } from '@aiq/api/operations';
import { clip } from '@aiq/core/text';
import { plain } from '../output.ts';

/** `command` is the one that was given, without `--to`. */
export const undoneLines = ({ to, label, saved, left_alone, gone, notes }: Undone, command: string): string[] =>
  [
    `The workspace is back at restore point ${to} (${label}).`,
    ...notes,
    ...(left_alone.length > 0
      ? [`These were left alone, since they are not saved: ${clip(left_alone.join(', '), 1000)}`]
      : []),
    ...(gone.length > 0
      ? [`These were never saved, and have been moved or deleted: ${clip(gone.join(', '), 1000)}`]
      : []),
    `What was there is saved. \`${command} --to ${saved}\` brings it back.`,
  ].map(plain);
