import type { Undone } from '@aiq/api/operations';
import { undoneWords } from '@aiq/api/undone';
import { plain } from '../output.ts';

/** `command` is the one that was given, without `--to`. */
export const undoneLines = (undone: Undone, command: string): string[] =>
  [...undoneWords(undone), `What was there is saved. \`${command} --to ${undone.saved}\` brings it back.`].map(plain);
