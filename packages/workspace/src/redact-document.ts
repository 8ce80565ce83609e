/** Redacts every text in a document. One scan of many texts costs about as much as one scan of a few words. */
import { redact } from './redact.ts';

/** These fields name things that are asked for again by that name. */
const NAMES = new Set(['id', 'account', 'workspace', 'checkout', 'home', 'path', 'flagged_tests']);
/** Of texts that are known from earlier scans. Most of a document is as it was in the last one. */
const MOST_CHARACTERS = 2_000_000;

let known = new Map<string, string>();
let knownCharacters = 0;

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (value === null || typeof value !== 'object') return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) if (!NAMES.has(key)) copy[key] = mapTexts(copy[key], change);
  return copy;
}

/** Scans the texts together, and halves them for as long as there is a secret among them. */
async function scan(texts: string[], results: Map<string, string>): Promise<void> {
  const joined = texts.join('\n\n');
  const clean = await redact(joined);
  if (texts.length === 1) results.set(joined, clean);
  else if (clean === joined) for (const text of texts) results.set(text, text);
  else
    for (const half of [texts.slice(0, texts.length >> 1), texts.slice(texts.length >> 1)]) await scan(half, results);
}

/** A copy of `document`, which is plain data, with every secret of a known format replaced. */
export async function redactDocument<T>(document: T): Promise<T> {
  const results = known;
  const unknown = new Set<string>();
  mapTexts(document, (text) => {
    if (!results.has(text)) unknown.add(text);
    return text;
  });
  if (unknown.size > 0) await scan([...unknown], results);
  for (const text of unknown) knownCharacters += text.length;
  if (knownCharacters > MOST_CHARACTERS) [known, knownCharacters] = [new Map(), 0];
  return mapTexts(document, (text) => results.get(text) ?? '') as T;
}
