import { once } from 'node:events';
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { epoch } from './ledger.ts';
import { parsePs } from './processes.ts';
import { startStandIns } from './stand-ins.ts';

async function start(options = {}) {
  const standIns = await startStandIns({ think: () => ({ text: 'ok' }), ...options });
  onTestFinished(standIns.close);
  const call = (path, token = 'sk-ant-oat01-fake-a') =>
    fetch(standIns.urls.claude + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ model: 'claude-opus-5', tools: [{}], messages: [] }),
    });
  return { ...standIns, call, turn: (token) => call('/v1/messages', token), account: standIns.ledger('claude/a') };
}

test('a late reset keeps refusing past the time that it announced', async () => {
  const { account, turn } = await start();
  Object.assign(account, { fiveHour: { used: 100, resetsAt: epoch() - 5 }, resetDelaySeconds: 600 });
  expect((await turn()).status).toBe(429);
  account.resetDelaySeconds = 0;
  expect((await turn()).status).toBe(200);
  expect(account.fiveHour.used).toBe(1);
});

test('throttling names no quota, costs none and ends; the usage endpoint fails on its own', async () => {
  const { account, turn, call } = await start();
  Object.assign(account, { outage: { status: 429, requests: 1 }, usageError: 503 });
  const throttled = await turn();
  expect([throttled.status, throttled.headers.has('anthropic-ratelimit-unified-status')]).toEqual([429, false]);
  expect([(await turn()).status, account.fiveHour.used]).toEqual([200, 1]);
  expect((await call('/api/oauth/usage')).status).toBe(503);
});

test('another credential is refused and counted, and the log keeps to its bound', async () => {
  const { turn, requests, counts } = await start({ keepRequests: 2 });
  for (const token of [undefined, undefined, 'sk-other']) await turn(token);
  expect(requests.map(({ account, status }) => `${account} ${status}`)).toEqual(['claude/a 200', 'claude/? 401']);
  expect(counts.strangers).toBe(1);
});

test('the proxy refuses and records plain requests and tunnels', async () => {
  const { proxy } = await start();
  const plain = request(proxy.url, { path: 'http://a.invalid/', headers: { host: 'a.invalid' } }).end();
  expect((await once(plain, 'response'))[0].statusCode).toBe(403);
  const tunnel = request(proxy.url, { method: 'CONNECT', path: 'b.invalid:443' }).end();
  expect((await once(tunnel, 'connect'))[0].statusCode).toBe(403);
  expect([...proxy.refused.keys()]).toEqual(['a.invalid', 'b.invalid:443']);
});

test("ps's rows belong to a world by its exact HOME, and zombies do not count", () => {
  const output = '  7   1 Ss  sleep 9 A=b HOME=/w/home\n  8   7 Z+  (sh)\n 19   1 S   vi HOME=/w/home2 B=c\n';
  expect(parsePs(output, '/w/home').map(({ pid, parent, atHome }) => [pid, parent, atHome])).toEqual([
    [7, 1, true],
    [19, 1, false],
  ]);
});
