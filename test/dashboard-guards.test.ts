import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { write } from '@aiq/rehearsal/files';
import { afterAll, expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { launchBrowser, newPage, signInLink } from './support/browser.ts';
import { test } from './support/test.ts';

const listenOn = (w, port) => w.configure(`[daemon]\nlisten = "127.0.0.1:${port}"\n`);

const browser = await launchBrowser();
afterAll(() => browser.close());

/** Another local server, which answers with an empty page unless `handle` says otherwise. */
async function neighbour(port = 0, handle = (_request, response) => response.end('<!doctype html>')) {
  const server = createServer(handle);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { port: server.address().port, close };
}

const ask = (url, { body, ...options } = {}) =>
  new Promise((resolve, reject) => {
    request(url, { method: body === undefined ? 'GET' : 'POST', agent: false, ...options }, async (response) => {
      const text = (await response.setEncoding('utf8').toArray()).join('');
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end(body);
  });

const upgrade = (url, token, headers) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url.replace('http', 'ws'), ['aiq', token], { headers });
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode));
    socket.on('open', () => [resolve(101), socket.terminate()]);
  });

test('answers only its own page, with the secret, within the limits', async ({ w }) => {
  w.configure('[daemon]\nlisten = "0.0.0.0:7379"\n');
  expect(await w.aiq(['ui', '--print'])).toMatchObject({ code: 78, stderr: expect.stringContaining('loopback') });
  listenOn(w, 0);
  await w.addAccount('claude/a');
  const { origin, port, hash } = new URL(await signInLink(w));
  expect((await w.json('daemon', 'status')).url).toBe(`${origin}/`);
  const json = { 'content-type': 'application/json' };
  const signIn = (code) => ask(`${origin}/api/sign-in`, { headers: json, body: JSON.stringify({ code }) });

  const visit = await ask(`${origin}/`);
  expect(visit.text).toContain('aiq ui');
  expect(visit.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(visit.headers['content-security-policy']).not.toContain('unsafe');

  const code = hash.replace('#code=', '');
  expect((await signIn('wrong')).status).toBe(401);
  expect((await signIn('x'.repeat(2000))).status).toBe(413);
  const granted = await signIn(code);
  expect(granted.headers['set-cookie']).toBeUndefined();
  expect((await signIn(code)).status).toBe(401);
  const { token, id, key } = JSON.parse(granted.text);
  const mine = { ...json, authorization: `Bearer ${token}` };
  const status = async (path, headers, body) => (await ask(origin + path, { headers, body })).status;

  const state = JSON.parse((await ask(`${origin}/api/state`, { headers: mine })).text);
  const printed = await w.json('status');
  expect(Object.keys(state)).toEqual(Object.keys(printed));
  expect(state.accounts).toMatchObject(printed.accounts.map(({ id, rank, eligible }) => ({ id, rank, eligible })));

  for (const headers of [{}, { cookie: `token=${token}` }, { authorization: `Bearer ${id}.${key}` }]) {
    for (const path of ['state', `state?token=${token}`, 'overview', 'report?id=a', 'log?id=a', 'readings', 'key'])
      expect(await status(`/api/${path}`, headers), path).toBe(401);
    expect(await status('/api/do/queue.pause', { ...json, ...headers }, '{}')).toBe(401);
  }
  const strangers = [
    { host: `example.com:${port}` },
    { host: '127.0.0.1:1' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ];
  for (const headers of strangers) {
    for (const path of ['/', '/api/state']) expect(await status(path, { ...mine, ...headers })).toBe(403);
    expect(await status('/api/do/queue.pause', { ...mine, ...headers }, '{}')).toBe(403);
    expect(await upgrade(`${origin}/api/live`, token, { origin, ...headers })).toBe(403);
  }
  for (const path of ['live', 'terminal/a', 'terminal/a/control', 'account']) {
    expect(await upgrade(`${origin}/api/${path}`, token, {})).toBe(403);
    expect(await upgrade(`${origin}/api/${path}`, 'wrong', { origin })).toBe(401);
    expect(await upgrade(`${origin}/api/${path}`, token, { origin })).toBe(101);
  }

  for (const name of ['daemon.stop', 'long.attach', 'ui.link'])
    expect(await status(`/api/do/${name}`, mine, '{}')).toBe(404);
  expect(await status('/assets/..%2fsite.cjs', mine)).toBe(404);
  expect(await status('/api/do/queue.pause', { ...mine, 'content-type': 'text/plain' }, '{}')).toBe(415);
  for (const body of ['{', 'null', '{"id":1}']) expect(await status('/api/do/long.stop', mine, body)).toBe(400);
  expect(await status('/api/do/queue.add', { ...mine, 'content-length': 3e6 }, '{')).toBe(413);
  expect(await status('/api/do/queue.add', { ...mine, connection: 'keep-alive' }, ' '.repeat(2.1e6))).toBe(413);
  const chunked = { ...json, 'transfer-encoding': 'chunked' };
  expect(await status('/api/sign-in', chunked, JSON.stringify({ code: 'x'.repeat(2000) }))).toBe(413);

  const unused = new URL(await signInLink(w)).hash.replace('#code=', '');
  expect(await status('/api/sign-out', mine, '{}')).toBe(200);
  expect((await signIn(unused)).status).toBe(401);
  expect(await status('/api/state', mine)).toBe(401);
});

test('signs a browser in through a private file, and keeps only an open page so across restarts', async ({ w }) => {
  const other = await neighbour();
  listenOn(w, other.port);
  mkdirSync(join(w.home, 'snap'));
  const BROWSER = write(join(w.root, 'browser'), '#!/bin/sh\nprintf %s "$*" > "$0.args"\n', 0o755);
  const opened = await w.aiq(['ui'], { env: { BROWSER } });
  const { url } = await w.json('daemon', 'status');
  expect(opened.stderr).toMatch(new RegExp(`Port ${other.port} was taken.*${url}`));
  const address = readFileSync(`${BROWSER}.args`, 'utf8');
  const file = fileURLToPath(address);
  const [link, code] = /http:[^"]+#code=([\w-]+)/.exec(readFileSync(file, 'utf8'));
  expect([dirname(file), statSync(file).mode & 0o777]).toEqual([w.home, 0o600]);
  expect(address + opened.stdout).not.toContain(code);
  expect(await w.ok(['ui'], { env: { BROWSER: 'false' } })).toContain(`${url}#code=`);

  const { page, faults } = await newPage(browser);
  const see = (text, on = page) => on.getByText(text).first().waitFor();
  await page.goto(url);
  await see('Sign in from your terminal');
  await page.goto(address);
  await see('Add an account to begin');
  expect([page.url(), existsSync(file), await page.context().cookies()]).toEqual([url, false, []]);
  const late = (await newPage(browser)).page;
  await late.goto(link);
  await see('That link has been used', late);

  // A page on another port of this machine, in the same browser.
  const next = await page.context().newPage();
  await next.goto(`http://127.0.0.1:${other.port}/`);
  const tries = await next.evaluate(async (url) => {
    const socket = new window.WebSocket(`${url.replace('http', 'ws')}api/live`);
    const opens = await new Promise((resolve) => {
      socket.onopen = socket.onerror = ({ type }) => resolve(type);
    });
    return [localStorage.length, opens, await fetch(`${url}api/state`).catch(() => 'refused')];
  }, url);
  expect(tries).toEqual([0, 'error', 'refused']);
  await next.close();

  // A new tab and a reloaded one are signed in for as long as this daemon runs.
  const tab = await page.context().newPage();
  await tab.goto(url);
  await see('Add an account to begin', tab);
  await tab.close();
  await page.reload();
  await see('Add an account to begin');

  // What the browser stores, and what the open page sends to whoever has the port meanwhile, is of no use afterwards.
  const all = await page.evaluate(() => [localStorage, sessionStorage].flatMap(Object.values));
  const stored = all.filter((value) => value !== 'auto');
  expect(stored).toEqual([expect.stringMatching(/^[\w-]{36}\.[\da-f]{64}$/), stored[0]]);
  await w.ok(['daemon', 'stop']);
  await see('The daemon is not running');
  let authorization = '';
  const standIn = await neighbour(Number(new URL(url).port), (request, response) => {
    authorization ||= request.headers.authorization;
    response.destroy();
  });
  await w.until('a request from the page', () => authorization);
  await standIn.close();
  await w.ok(['daemon', 'start']);
  await page.getByRole('status').getByText('live').waitFor();
  expect(authorization).toBe(`Bearer ${stored[0]}`);
  expect((await ask(`${url}api/key`, { headers: { authorization } })).status).toBe(401);
  const later = await page.context().newPage();
  await later.goto(url);
  await see('Sign in from your terminal', later);
  await page.reload();
  await see('Add an account to begin');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
  await see('Sign in from your terminal');
  await page.goto(await signInLink(w));
  await see('Add an account to begin');
  expect(faults).toEqual([]);
});
