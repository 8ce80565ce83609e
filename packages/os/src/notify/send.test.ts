import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../fixtures/sandbox.ts';
import { runTool } from '../tool.ts';
import { channels, deliver, pingHeartbeat } from './send.ts';

const none = { command: [], url: '', desktop: false };
const n = { event: 'moved', workspace: '/src/shöp', account: 'claude/a', message: '-u "$(x)" <!here> & {{.a}}' };
const escaped = '-u "$(x)" &lt;!here&gt; &amp; {{.a}}';

/** Answers with these statuses in turn, 0 meaning a dropped connection. */
async function serve(...statuses) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    const status = statuses.shift();
    if (status) response.writeHead(status, { location: '/elsewhere' }).end(request.url);
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://me:p%40ss@127.0.0.1:${server.address().port}/SECRET?auth=SECRET`;
  return { requests, url, channel: channels({ ...none, url }, {})[0] };
}

test('the POST has text for Slack and a template for ntfy, and is retried until it is taken', async () => {
  const { requests, channel } = await serve(503, 200);
  await deliver(channel, n);
  expect(requests).toHaveLength(2);
  expect(JSON.parse(requests[1].body)).toEqual({
    ...n,
    title: 'aiq: moved in shöp',
    text: `aiq: moved in shöp\n${escaped}`,
  });
  expect(requests[1]).toMatchObject({
    method: 'POST',
    url: '/SECRET?auth=SECRET',
    headers: { 'x-template': 'yes', 'x-message': '{{.message}}', authorization: `Basic ${btoa('me:p@ss')}` },
  });
});

test('a refusal or redirect is not retried, and no error shows the secret', async () => {
  const { requests, channel, url } = await serve(404, 301, 0, 500);
  const errors = [];
  for (const attempt of [
    () => deliver(channel, n),
    () => deliver(channel, n),
    () => channel.send(n),
    () => pingHeartbeat(url),
    () => pingHeartbeat('hooks/SECRET'),
  ]) {
    await attempt().catch((error) => errors.push(error));
  }
  expect(errors.join('\n')).toMatch(/404\n.*301\n.*could not reach 127.*\n.*500\n.*not an http/);
  expect(inspect(errors, { depth: null })).not.toMatch(/SECRET|p%40ss/);
  expect(requests.map((request) => request.method)).toEqual(['POST', 'POST', 'POST', 'GET']);
});

test('an abort ends the retries', async () => {
  const controller = new AbortController();
  async function send() {
    controller.abort(new Error('stopping'));
    throw new Error('down');
  }
  await expect(deliver({ name: 'down', send }, n, controller.signal)).rejects.toThrow('stopping');
});

test('a command gets JSON on stdin, and its failure is told without its arguments', async () => {
  const box = sandbox();
  const send = (...command) => channels({ ...none, command }, box.env)[0].send(n);
  await send(box.standIn('notifier', 'cat >"$HOME/got"'));
  expect(JSON.parse(box.read('got'))).toEqual(n);
  await expect(send(box.standIn('broken', 'exit 4'), 'SECRET')).rejects.toThrow(/notification failed: exit 4$/);
  await expect(send('absent')).rejects.toThrow('ENOENT');
});

test('a command can hold up a notification neither by hanging nor by leaving a job behind', async () => {
  const box = sandbox();
  const hung = await runTool([box.standIn('hangs', 'exec sleep 300')], box.env, { timeoutMs: 100 });
  expect(hung.failure).toBe('timed out');
  const { stdout, failure } = await runTool([box.standIn('forks', 'sleep 300 & echo $!')], box.env);
  expect([failure, Number(stdout) > 0]).toEqual([null, true]);
  process.kill(Number(stdout));
});

test('the desktop is used only where there is one, with the text as arguments', async () => {
  const box = sandbox();
  const desktop = (more, platform = 'linux') => channels({ ...none, desktop: true }, { ...box.env, ...more }, platform);
  expect(desktop({ DISPLAY: ':0' })).toEqual([]);
  box.standIn('notify-send');
  box.standIn('osascript');
  expect([...desktop({}), ...desktop({ DBUS_SESSION_BUS_ADDRESS: 'x', SSH_CONNECTION: 'x' })]).toEqual([]);
  await desktop({ DBUS_SESSION_BUS_ADDRESS: 'x' })[0].send(n);
  await desktop({}, 'darwin')[0].send(n);
  expect(box.calls()).toEqual([
    `notify-send|--app-name=aiq|--|aiq: moved in shöp|${escaped}`,
    expect.stringContaining(`|end run|aiq: moved in shöp|${n.message}`),
  ]);
});
