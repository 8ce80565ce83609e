/** Requests to the daemon. The key stays in this origin's storage, and only tokens made from it are sent. */
import type { Input, Result } from '@aiq/api/operations';
import type { BrowserKey, PageOperation } from '@aiq/api/page';

type Credentials = BrowserKey & { token: string };

const STORAGE_KEY = 'aiq:credentials';
/** Longer than any operation takes, so that a button does not wait for ever on a frozen daemon. */
const FROZEN_MS = 60_000;

export class SignedOut extends Error {
  override message = 'This browser is signed out. Run `aiq ui` to sign in.';
}

export class DaemonDown extends Error {
  override message = 'The daemon does not answer. `aiq daemon start` starts it.';
}

const credentials = (): Credentials | null => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? 'null');
const remember = (value: Credentials) => localStorage.setItem(STORAGE_KEY, JSON.stringify(value));

/** Makes the token for a daemon that has started since the last one was made. */
async function renew({ id, key }: Credentials, challenge: string): Promise<string> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const signer = await crypto.subtle.importKey('raw', bytes(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const signature = await crypto.subtle.sign('HMAC', signer, bytes(`${location.origin} ${challenge}`));
  const token = `${id}.${Array.from(new Uint8Array(signature), (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  remember({ id, key, token });
  return token;
}

const send = (path: string, token: string, body: unknown): Promise<Response> =>
  fetch(`/api/${path}`, {
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    signal: AbortSignal.timeout(FROZEN_MS),
    ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => {
    throw new DaemonDown();
  });

export async function request<T>(path: string, body?: unknown): Promise<T> {
  const mine = credentials();
  if (!mine) throw new SignedOut();
  let response = await send(path, mine.token, body);
  if (response.status === 401) response = await send(path, await renew(mine, (await response.json()).challenge), body);
  if (response.status === 401) throw new SignedOut();
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const perform = <Name extends PageOperation>(name: Name, input: Input<Name>): Promise<Result<Name>> =>
  request<{ result: Result<Name> }>(`do/${name}`, input).then(({ result }) => result);

/** Trades a link's code for a key, and says whether the code was good. */
export async function signIn(code: string): Promise<boolean> {
  const response = await send('sign-in', '', { code });
  if (response.ok) remember(await response.json());
  return response.ok;
}

export async function signOut(): Promise<void> {
  await request('sign-out', {});
  localStorage.removeItem(STORAGE_KEY);
}

/** A WebSocket can set no header but its protocols, so the token goes as one. */
export const openSocket = (path: string): WebSocket =>
  new WebSocket(`ws://${location.host}/api/${path}`, ['aiq', credentials()?.token ?? 'none']);
