/** Requests to the daemon. */
import type { Result } from '@aiq/api/operations';
import type { BrowserKey, PageInput, PageOperation } from '@aiq/api/page';
import { currentToken, forgetCredentials, hasKey, keepKey, keepSignIn, keepToken, nextToken } from './credentials.ts';

/** Longer than any operation takes, so that a button does not wait for ever on a frozen daemon. */
const FROZEN_MS = 60_000;

export class SignedOut extends Error {
  override message = 'This browser is signed out. Run `aiq ui` to sign in.';
}

export class DaemonDown extends Error {
  override message = 'The daemon does not answer. `aiq daemon start` starts it.';
}

const send = (path: string, token: string, body: unknown): Promise<Response> =>
  fetch(`/api/${path}`, {
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    signal: AbortSignal.timeout(FROZEN_MS),
    ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(({ name }: Error) => {
    throw name === 'TimeoutError'
      ? new Error('The daemon gave no answer in a minute. It may still be at it.')
      : new DaemonDown();
  });

export async function request<T>(path: string, body?: unknown): Promise<T> {
  let response = await send(path, currentToken(), body);
  if (response.status === 401) {
    const token = await nextToken((await response.json()).challenge);
    response = await send(path, token, body);
    if (response.status === 401) throw new SignedOut();
    keepToken(token);
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const perform = <Name extends PageOperation>(name: Name, input: PageInput<Name>): Promise<Result<Name>> =>
  request<{ result: Result<Name> }>(`do/${name}`, input).then(({ result }) => result);

/** Trades a link's code for a key, and says whether the code was good. */
export async function signIn(code: string): Promise<boolean> {
  const response = await send('sign-in', '', { code });
  if (response.ok) keepSignIn(await response.json());
  return response.ok;
}

/** A page that was loaded with only a stored token needs the key to outlast a restart of the daemon. */
export async function fetchKey(): Promise<void> {
  if (!hasKey()) keepKey(await request<BrowserKey>('key'));
}

export async function signOut(): Promise<void> {
  await request('sign-out', {});
  forgetCredentials();
}

/** A WebSocket can set no header but its protocols, so the token goes as one. */
export const openSocket = (path: string): WebSocket =>
  new WebSocket(`ws://${location.host}/api/${path}`, ['aiq', currentToken()]);
