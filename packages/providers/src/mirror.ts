/**
 * Keeps parts of a JSON file equal to the ordinary home's, where the file cannot be a link because it also holds
 * something private. A part that the account has changed for itself stays as it is.
 */

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { replaceFile } from '@aiq/os/files';
import type { Home } from './cli.ts';
import { readRecord } from './records.ts';

type Json = Record<string, unknown>;

/** Values by their path, which is an array of keys as JSON. */
export type Parts = Json;

/** The digests of the ordinary home's parts as they were last mirrored. The parts themselves can hold keys. */
const recordPath = (home: Home): string => join(home.dir, '.aiq-mirrored.json');

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

/** Small enough that a digest times 257 is still an exact number. */
const DIGEST_MODULUS = 2 ** 44 - 17;

const inOrder = (_key: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** It need only tell a change, and `node:crypto` would cost every launch its load. */
const digestOf = (value: unknown): number =>
  Buffer.from(JSON.stringify(value, inOrder)).reduce((sum, byte) => (sum * 257 + byte) % DIGEST_MODULUS, 0);

function partsAt(value: unknown, [key, ...rest]: string[], path: string[]): [string, unknown][] {
  if (key === undefined) return [[JSON.stringify(path), value]];
  if (!isObject(value)) return [];
  const keys = key === '*' ? Object.keys(value) : [key];
  return keys
    .filter((name) => Object.hasOwn(value, name) && name !== '__proto__')
    .flatMap((name) => partsAt(value[name], rest, [...path, name]));
}

/** The values at `patterns`, such as `projects.*.mcpServers.*`. */
export const partsOf = (json: Json, patterns: string[]): Parts =>
  Object.fromEntries(patterns.flatMap((pattern) => partsAt(json, pattern.split('.'), [])));

function setAt(json: Json, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0) {
    if (value === undefined) delete json[key];
    else json[key] = value;
    return;
  }
  if (!Object.hasOwn(json, key) || !isObject(json[key])) json[key] = {};
  setAt(json[key] as Json, rest, value);
}

/** What it takes to bring `ours` up to date. Null where they are, and the record is too. */
export function planMirror(home: Home, ours: Parts, theirs: Parts) {
  const last = readRecord(recordPath(home));
  const changed = Object.keys({ ...last, ...theirs }).filter((path) => {
    if (isDeepStrictEqual(ours[path], theirs[path])) return false;
    // A CLI fills a new entry with empty lists.
    const isUnset = ours[path] === undefined || (last[path] === undefined && isEmptyList(ours[path]));
    return isUnset || digestOf(ours[path]) === last[path];
  });
  const digests = Object.fromEntries(Object.entries(theirs).map(([path, value]) => [path, digestOf(value)]));
  if (changed.length === 0 && isDeepStrictEqual(last, digests)) return null;
  return {
    /** Changes `json`, has `save` write it, and records what was mirrored. */
    apply(json: Json, save: () => void): void {
      for (const path of changed) setAt(json, JSON.parse(path), theirs[path]);
      if (changed.length > 0) save();
      replaceFile(recordPath(home), JSON.stringify(digests));
    },
  };
}
