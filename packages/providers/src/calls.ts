/** Puts tool calls into words, and tells which of them did the same and got the same. */

import type { Signal } from '@aiq/core/signal';
import { clip } from '@aiq/core/text';
import { dig, textAt } from './loose-json.ts';

const LONGEST_WORDS = 200;
/** Enough of each end of a result to tell it from another. */
const COMPARED = 16 * 1024;

/** What differs between two runs of the same command: clock times, durations, and ids of processes and chunks. */
const VOLATILE =
  /\d{1,2}[:_]\d\d[:_]\d\d([.,_]\d+)?|\b\d[\d.]{0,20} ?(?:[mµn]?s|secs?|seconds?)\b|\b(?:pid|chunk id|session id):? \w+|duration\w*"?: ?[\d.]+/gi;

/** The tool, and the command, file or address that it is about. */
export function callWords(tool: string, input: unknown): string {
  const subject = ['command', 'cmd', 'file_path', 'pattern', 'url', 'query', 'description']
    .map((key) => textAt(input, key))
    .find(Boolean);
  return clip([tool, subject?.replace(/\s+/g, ' ')].filter(Boolean).join(': '), LONGEST_WORDS);
}

export function calledSignal(tool: string, input: unknown, result: unknown): Signal {
  // A model describes the same command in ever new words.
  const text = JSON.stringify([tool, input, result], (key, value) => (key === 'description' ? undefined : value));
  const ends = text.length > 2 * COMPARED ? text.slice(0, COMPARED) + text.slice(-COMPARED) : text;
  const key = process
    .getBuiltinModule('node:crypto')
    .createHash('sha1')
    .update(ends.replace(VOLATILE, ''))
    .digest('base64');
  return { type: 'called', key, words: callWords(tool, input) };
}

/** The questions of a tool that asks the user, with their options. */
export function questionWords(input: unknown): string {
  const listAt = (value: unknown, key: string): unknown[] => [dig(value, key) ?? []].flat();
  const lines = listAt(input, 'questions').map((question) => {
    const options = listAt(question, 'options').map((option) => textAt(option, 'label'));
    return `${textAt(question, 'question')}${options.length > 0 ? ` (${options.join(' / ')})` : ''}`;
  });
  return clip(lines.join('\n'), 2000);
}
