import { unescape as percentDecode } from 'node:querystring';

/** Slow enough for a poor connection, and well inside the pause between heartbeats. */
const TIMEOUT_MS = 10_000;

/** A failure that another attempt would meet again. */
export class PermanentFailure extends Error {}

type Request = { method: 'GET' | 'POST'; headers?: Record<string, string>; body?: string };

/** One bounded request. Its errors name only the host: the path, query and user of such a URL are its password. */
export async function request(address: string, { method, headers = {}, body }: Request): Promise<void> {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) throw new PermanentFailure('the address is not an http or https URL');
  // fetch refuses a URL that holds a login.
  const login = url.username || url.password ? percentDecode(`${url.username}:${url.password}`) : null;
  url.username = '';
  url.password = '';
  const response = await fetch(url, {
    method,
    headers: login ? { ...headers, authorization: `Basic ${Buffer.from(login).toString('base64')}` } : headers,
    body,
    // Following a 301 would turn the POST into a GET, which succeeds and delivers nothing.
    redirect: method === 'POST' ? 'manual' : 'follow',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error & { cause?: { code?: string } }) => {
    throw new Error(`could not reach ${url.host}: ${error.cause?.code ?? error.name}`);
  });
  await response.body?.cancel();
  if (response.ok) return;
  const mayPass = response.status >= 500 || response.status === 408 || response.status === 429;
  throw new (mayPass ? Error : PermanentFailure)(`${url.host} answered ${response.status}`);
}
