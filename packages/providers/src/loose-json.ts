/** Reads a vendor's JSON with no schema library, since the shims load this file. */
import { readFileSync } from 'node:fs';
import { UserError } from '@aiq/core/errors';

/** The value at a dotted path, or undefined where the JSON has another shape. */
export const dig = (json: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);

export function textAt(json: unknown, path: string): string {
  const value = dig(json, path);
  return typeof value === 'string' ? value : '';
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for text that is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return value?.constructor === Object ? (value as Record<string, unknown>) : undefined;
}

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;

/** A settings file, which may have comments. A missing one is empty. The error quotes nothing from it. */
export function readSettings(path: string): Record<string, unknown> {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return {};
    throw new UserError(`Cannot read ${path} (${code}).`);
  }
  const settings = parseObject(text.replace(STRING_OR_COMMENT, '$1').trim() || '{}');
  if (!settings) throw new UserError(`${path} is not a JSON object. Fix it.`);
  return settings;
}

/** For code that must not fail on a broken file. The CLI itself then refuses to start, and says why. */
export function peekSettings(path: string): Record<string, unknown> {
  try {
    return readSettings(path);
  } catch {
    return {};
  }
}
