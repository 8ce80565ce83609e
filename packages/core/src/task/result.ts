/** The answer that ends a milestone. */
import { statusIn } from '../note.ts';
import { clip } from '../text.ts';
import type { MilestoneResult } from './state.ts';

const STATUSES = ['continue', 'complete', 'blocked'] as const;
const TEXTS = ['summary', 'tests', 'next_step', 'question'] as const;

export const RESULT_SCHEMA = {
  type: 'object',
  properties: {
    status: { type: 'string', enum: STATUSES },
    ...Object.fromEntries(TEXTS.map((name) => [name, { type: 'string' }])),
  },
  required: ['status', ...TEXTS],
  additionalProperties: false,
};

/** About 2,000 tokens. A field is cut there, since every later prompt carries it. */
export const LONGEST_FIELD = 8000;
/** Bounds the search in output that is full of braces. */
const MOST_TRIES = 200;

type Fields = Record<string, unknown>;

/** Where the object that opens at `start` closes, or -1. */
function closeOf(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at;
  }
  return -1;
}

/** The last JSON object with a status, and of nested ones the outermost. Models put prose or a fence around it. */
function findObject(text: string): Fields | undefined {
  let found: { end: number; fields: Fields } | undefined;
  const starts = [...text.matchAll(/\{(?=\s*")/g)].slice(-MOST_TRIES).reverse();
  for (const { index } of starts) {
    const end = closeOf(text, index);
    if (end <= (found?.end ?? -1)) continue;
    try {
      const fields: Fields = JSON.parse(text.slice(index, end + 1));
      if ('status' in fields) found = { end, fields };
    } catch {
      // Braces in prose or code.
    }
  }
  return found?.fields;
}

/** The result in an agent's answer, or what is wrong with it, as a phrase that quotes nothing of it. */
export function parseResult(answer: string): { result: MilestoneResult } | { problem: string } {
  const fields = findObject(answer);
  if (!fields) return { problem: 'its answer holds no JSON object with a "status"' };
  const status = statusIn(String(fields.status));
  if (status === 'continue' && !/continu|progress|partial|incomplete|complete|done/i.test(String(fields.status)))
    return { problem: `the "status" of its result is none of ${STATUSES.join(', ')}` };
  const result: MilestoneResult = { status, summary: '', tests: '', next_step: '', question: '' };
  for (const name of TEXTS) {
    const lines = [fields[name] ?? ''].flat();
    if (lines.some((line) => typeof line !== 'string'))
      return { problem: `the "${name}" of its result is not a string` };
    result[name] = lines.join('\n').replaceAll('\0', '').trim();
  }
  if (!result.summary) return { problem: 'its result has no "summary"' };
  if (status === 'blocked') result.question ||= result.summary;
  return { result };
}

/** `result` with each text passed through `clean`, and then cut to size. */
export async function cleanResult(
  result: MilestoneResult,
  clean: (text: string) => Promise<string>,
): Promise<MilestoneResult> {
  const cleaned = { ...result };
  // The first cut keeps `clean` quick, and is far enough out that the second drops whatever it has torn.
  for (const name of TEXTS) cleaned[name] = clip(await clean(clip(result[name], 8 * LONGEST_FIELD)), LONGEST_FIELD);
  return cleaned;
}
