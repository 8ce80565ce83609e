/**
 * What the page signs its requests with. Whoever holds the port while the daemon is down can serve a page that reads
 * this origin's storage, so only tokens are stored, and they die with the daemon. The key that makes them is in memory.
 */
import type { BrowserKey } from '@aiq/api/page';

const STORED = 'aiq:token';

let key: BrowserKey | null = null;
let token = sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED) ?? 'none';

export const currentToken = (): string => token;
export const hasKey = (): boolean => key !== null;

export function keepKey(given: BrowserKey | null): void {
  key = given;
}

/** Only for this tab. A stranger's page from the time that the daemon was down may still be open in another. */
export function keepToken(good: string): void {
  token = good;
  sessionStorage.setItem(STORED, good);
}

/** The token of a sign-in also serves the tabs that are opened later. */
export function keepSignIn({ token: first, ...given }: BrowserKey & { token: string }): void {
  localStorage.setItem(STORED, first);
  keepToken(first);
  keepKey(given);
}

export function forgetCredentials(): void {
  key = null;
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(STORED);
}

/** The token to try on a daemon that has refused the last one, and gives this challenge. */
export async function nextToken(challenge: string): Promise<string> {
  if (!key) return localStorage.getItem(STORED) ?? token;
  const { id, key: secret } = key;
  const bytes = (text: string) => new TextEncoder().encode(text);
  const signer = await crypto.subtle.importKey('raw', bytes(secret), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const signature = await crypto.subtle.sign('HMAC', signer, bytes(`${location.origin} ${challenge}`));
  return `${id}.${Array.from(new Uint8Array(signature), (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
