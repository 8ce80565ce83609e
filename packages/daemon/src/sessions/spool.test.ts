import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalFifo } from '@aiq/os/fifo';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createLaunchDir } from './launch-files.ts';
import { readBatch } from './spool.ts';

const data = mkdtempSync(join(tmpdir(), 'spool-'));
cpSync(new URL('../../../../hooks', import.meta.url), join(data, 'hooks'), { recursive: true });
afterAll(() => rmSync(data, { recursive: true }));

const contextIn = (reply) => JSON.parse(reply).hookSpecificOutput.additionalContext;

let launches = 0;
function newLaunch() {
  const token = `launch-${launches++}`;
  const dir = join(data, 'launches', token);
  createLaunchDir(dir);
  const transcript = join(dir, 'transcript');
  let cursor = { eventsOffset: 0, transcript: { path: transcript, offset: 0 } };
  const said = (record) => [{ type: 'prompt', by: 'user', text: record.text }];
  return {
    dir,
    transcript,
    read() {
      const batch = readBatch(dir, cursor, { hook: (_, payload) => said(payload), transcript: said }, 0);
      cursor = batch.cursor;
      return { ...batch, texts: batch.heard.map(({ signal }) => signal.text ?? signal.mail) };
    },
    hook: (payload, ...options) =>
      new Promise((resolve, reject) => {
        const env = { PATH: '/usr/bin:/bin', AIQ_LAUNCH: token };
        const child = execFile(join(data, 'hooks/event.sh'), ['Event', ...options], { env }, (error, stdout) =>
          error ? reject(error) : resolve(stdout),
        );
        child.stdin.end(JSON.stringify(payload));
      }),
  };
}

test('every whole payload is read once and in order, however the index is chunked and whatever lies between', () => {
  const item = fc.oneof(
    fc.record({ text: fc.string({ unit: 'binary' }) }),
    fc.record({ torn: fc.uint8Array() }),
    fc.record({ junk: fc.uint8Array() }),
  );
  fc.assert(
    fc.property(fc.array(item), fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }), (items, sizes) => {
      const launch = newLaunch();
      const index = Buffer.concat(
        items.map(({ text, torn, junk }, n) => {
          if (junk) return Buffer.concat([junk, Buffer.from('\xff\n', 'latin1')]);
          writeFileSync(
            join(launch.dir, `p.${n}`),
            torn
              ? Buffer.concat([Buffer.from('{"text'), torn.filter((byte) => byte !== 125)])
              : JSON.stringify({ text }),
          );
          return Buffer.from(`Event p.${n} -\n`);
        }),
      );
      const texts = [];
      for (let at = 0, n = 0; at < index.length; n++) {
        const end = at + sizes[n % sizes.length];
        appendFileSync(join(launch.dir, 'events'), index.subarray(at, end));
        texts.push(...launch.read().texts);
        at = end;
      }
      expect(texts).toEqual(items.flatMap(({ text }) => text ?? []));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a backlog of hooks and transcript records is read in the order in which they happened', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean()), (isHook) => {
      const launch = newLaunch();
      for (const [n, hook] of isHook.entries()) {
        const at = new Date(1_000_000 + n * 100);
        const record = JSON.stringify({ text: String(n), timestamp: at });
        appendFileSync(hook ? join(launch.dir, `p.${n}`) : launch.transcript, `${record}\n`);
        if (hook) utimesSync(join(launch.dir, `p.${n}`), at, at);
        if (hook) appendFileSync(join(launch.dir, 'events'), `Event p.${n} -\n`);
      }
      expect(launch.read().texts).toEqual(isHook.map((_, n) => String(n)));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a long backlog is passed over, and its end is read', () => {
  const launch = newLaunch();
  const line = (text) => `${JSON.stringify({ text, pad: 'x'.repeat(10_000) })}\n`;
  writeFileSync(launch.transcript, line('old').repeat(2000) + line('last'));
  const { texts } = launch.read();
  expect([texts.at(-1), texts.length < 300]).toEqual(['last', true]);
});

test('hooks that run at once lose nothing, and each agent takes each message once', async () => {
  const launch = newLaunch();
  writeFileSync(join(launch.dir, 'mail/1.main'), 'for main\n');
  writeFileSync(join(launch.dir, 'mail/1.sub'), 'for sub\n');
  const decoy = { hook_event_name: 'Event', tool_input: { agent_id: 'decoy' } };
  const payloads = [undefined, 'x', 'y'].flatMap((agent_id) =>
    [1, 2, 3, 4].map((n) => ({ agent_id, ...decoy, text: `${agent_id}${n}`, pad: 'ü'.repeat(200_000) })),
  );
  const replies = await Promise.all(payloads.map((payload) => launch.hook(payload, 'mail')));
  expect(replies.filter(Boolean).map(contextIn)).toEqual(['for main', 'for sub', 'for sub']);
  expect(launch.read().texts.sort()).toEqual([...payloads.map(({ text }) => text), '1.main', '1.sub', '1.sub'].sort());
});

test('a gate waits until its payload is taken in and the hold is lifted, and then takes the mail that came meanwhile', async () => {
  const launch = newLaunch();
  for (const flag of ['guard', 'hold']) writeFileSync(join(launch.dir, flag), '');
  let open = false;
  const hook = launch.hook({ text: 'request' }, 'mail', 'gate').finally(() => (open = true));
  let batch = launch.read();
  for (; batch.payloads.length === 0; batch = launch.read()) await sleep(10);
  rmSync(batch.payloads[0]);
  await sleep(300);
  expect(open).toBe(false);
  writeFileSync(join(launch.dir, 'mail/2.main'), 'go on\n');
  rmSync(join(launch.dir, 'hold'));
  for (const name of readdirSync(launch.dir)) if (name.startsWith('held.')) signalFifo(join(launch.dir, name));
  expect(contextIn(await hook)).toBe('go on');
  expect(launch.read().texts).toEqual(['2.main']);
});
