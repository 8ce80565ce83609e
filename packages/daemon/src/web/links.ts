/** Sign-in links. Each works once, and its code is in the fragment, which no browser sends or logs. */

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Result } from '@aiq/api/operations';
import { UserError } from '@aiq/core/errors';
import { MINUTE } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import type { Db } from '@aiq/store/database';
import type { SignInLink } from '@aiq/store/meta';
import { readMeta, writeMeta } from '@aiq/store/meta';

const KEY = 'dashboard:links';
/** Time to set up an ssh tunnel and paste the link. */
const LIFE_MS = 10 * MINUTE;

/** Not imported, so that a daemon whose dashboard is never opened does not load it. */
const crypto = () => process.getBuiltinModule('node:crypto');
const digestOf = (code: string): string => crypto().hash('sha256', code);
export const randomSecret = (): string => crypto().randomBytes(32).toString('base64url');

/** Removes the links that `spent` picks, with their files, and says whether there were any. */
function removeLinks(db: Db, spent: (link: SignInLink) => boolean): boolean {
  const links = readMeta(db, KEY) ?? [];
  const gone = links.filter(spent);
  if (gone.length === 0) return false;
  const kept = links.filter((link) => !gone.includes(link));
  writeMeta(db, KEY, kept);
  for (const { file } of gone) if (file) rmSync(file, { force: true });
  return true;
}

export const voidLinks = (db: Db): void => void removeLinks(db, () => true);

/** Removes the links that have expired, now and as the others do. */
export function expireLinks(db: Db): void {
  removeLinks(db, ({ expiresAt }) => expiresAt <= Date.now());
  const next = readMeta(db, KEY)?.[0];
  if (next) setTimeout(expireLinks, next.expiresAt - Date.now(), db).unref();
}

/** With `folder`, also writes an owner-only page there that leads to the link, and gives that page's address. */
export function createLink(db: Db, url: string, folder?: string): { link: string; page: string | null } {
  const code = randomSecret();
  const link = `${url}#code=${code}`;
  const file = folder === undefined ? null : join(folder, `aiq-sign-in-${crypto().randomUUID()}.html`);
  if (file) {
    const page = `<!doctype html><title>aiq</title><meta http-equiv="refresh" content="0;url=${link}"><a href="${link}">Open aiq</a>\n`;
    writeFileSync(file, page, { mode: 0o600, flag: 'wx' });
  }
  const links = readMeta(db, KEY) ?? [];
  writeMeta(db, KEY, [...links, { digest: digestOf(code), expiresAt: Date.now() + LIFE_MS, file }]);
  if (links.length === 0) expireLinks(db);
  return { link, page: file && pathToFileURL(file).href };
}

export function redeemLink(db: Db, code: string, now: number): boolean {
  const digest = digestOf(code);
  return removeLinks(db, (link) => link.digest === digest && link.expiresAt > now);
}

/** `url` is the dashboard's, if it has one. */
export function signInLink({ db, config, paths }: Pool, url: string | null, folder?: string): Result<'ui.link'> {
  if (url) return { url, ...createLink(db, url, folder) };
  throw new UserError(
    `The daemon could not listen on ${config.daemon.listen}, or on any port there. Its log is in ${paths.logs}.`,
  );
}
