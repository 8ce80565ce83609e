/** Where a home records who is signed in. */

import { dirname, join } from 'node:path';
import { readRange } from '@aiq/os/tail';
import type { Home } from '../../cli.ts';

/** The ids come first in the record of a login. */
const LOGIN_BYTES = 1024;

export const statePath = (home: Home): string => join(home.implicit ? dirname(home.dir) : home.dir, '.claude.json');

/** The ids of the person and the organization. The file can be megabytes long, so it is searched and not parsed. */
export function loginStamp(home: Home): string {
  const state = readRange(statePath(home), 0, Infinity);
  const at = state.indexOf('"oauthAccount":');
  const ids =
    at < 0 ? null : state.toString('utf8', at, at + LOGIN_BYTES).match(/"(account|organization)Uuid":\s*"[^"]*"/g);
  return (ids ?? [])
    .slice(0, 2)
    .map((id) => id.replace(/\s/g, ''))
    .sort()
    .join();
}
