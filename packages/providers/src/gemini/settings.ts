/** Reads the JSON of Google's CLIs with no schema library, since the shims load this file. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@aiq/core/errors';

/** The value at a dotted path, or undefined where the JSON has another shape. */
export const dig = (json: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);

export function textAt(json: unknown, path: string): string {
  const value = dig(json, path);
  return typeof value === 'string' ? value : '';
}

/** Undefined for text that is not a JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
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

/** A path under the `.gemini` folder of a home or a workspace. */
export const statePath = (dir: string, ...names: string[]): string => join(dir, '.gemini', ...names);

export const settingOf = (dir: string, path: string): unknown =>
  dig(peekSettings(statePath(dir, 'settings.json')), path);
