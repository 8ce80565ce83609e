import { readFileSync } from 'node:fs';
import { UserError } from '@aiq/core/errors';
import * as v from 'valibot';
import { parseJson } from '../loose-json.ts';

/** A field that the vendor may drop or reshape without making the rest unreadable. */
export const maybe = <S extends v.GenericSchema>(schema: S) => v.fallback(v.optional(schema), undefined);

export function parseAs<S extends v.GenericSchema>(schema: S, value: unknown): v.InferOutput<S> | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

/** The error names `source` and the key, and never a value, which may be a secret. */
export function checkJson<S extends v.GenericSchema>(schema: S, text: string, source: string): v.InferOutput<S> {
  const value = parseJson(text.trim() || '{}');
  const result = v.safeParse(schema, value);
  if (result.success && !Array.isArray(value)) return result.output;
  const key = result.issues && v.getDotPath(result.issues[0]);
  throw new UserError(`${source} ${key ? `has a bad value for ${key}` : 'is not a JSON object'}. Fix it.`);
}

/** A file that does not exist reads as an empty object. */
export function readJson<S extends v.GenericSchema>(schema: S, path: string): v.InferOutput<S> {
  let text = '';
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw new UserError(`Cannot read ${path} (${code}).`);
  }
  return checkJson(schema, text, path);
}
