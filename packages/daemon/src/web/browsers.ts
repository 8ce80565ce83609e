/**
 * Signed-in browsers. An open page has a key, which it neither stores nor sends. It stores and sends a token: the key's
 * signature of the origin and of this daemon's challenge. So whoever holds the port while the daemon is down, and gets
 * a page's requests or reads its storage, learns nothing that the next daemon accepts.
 */

import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import type { BrowserKey } from '@aiq/api/page';
import { DAY } from '@aiq/core/time';
import type { Db } from '@aiq/store/database';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { randomSecret } from './links.ts';

const KEY = 'dashboard:browsers';
/** A key in a page that was left open does not work for ever. */
const LIFE_MS = 30 * DAY;
/** Every `aiq ui` makes a key, and a browser keeps only its latest. */
const MOST_KEYS = 100;

export type Browsers = ReturnType<typeof createBrowsers>;

export function createBrowsers(db: Db) {
  const challenge = randomSecret();
  const known = () => (readMeta(db, KEY) ?? []).filter(({ expiresAt }) => expiresAt > Date.now());
  const tokenOf = ({ id, key }: BrowserKey, origin: string) =>
    `${id}.${createHmac('sha256', key).update(`${origin} ${challenge}`).digest('hex')}`;

  /** The key of a token that is good, for a page that has been loaded anew. */
  function keyOf(token: string, origin: string): BrowserKey | null {
    const browser = known().find(({ id }) => token.startsWith(`${id}.`));
    if (!browser) return null;
    const [given, expected] = [Buffer.from(token), Buffer.from(tokenOf(browser, origin))];
    return given.length === expected.length && timingSafeEqual(given, expected)
      ? { id: browser.id, key: browser.key }
      : null;
  }

  return {
    challenge,

    signIn(origin: string): BrowserKey & { token: string } {
      const browser = { id: randomUUID(), key: randomSecret() };
      writeMeta(db, KEY, [...known(), { ...browser, expiresAt: Date.now() + LIFE_MS }].slice(-MOST_KEYS));
      return { ...browser, token: tokenOf(browser, origin) };
    },

    accepts: (token: string, origin: string): boolean => keyOf(token, origin) !== null,

    keyOf,

    signOutAll: (): void => writeMeta(db, KEY, undefined),
  };
}
