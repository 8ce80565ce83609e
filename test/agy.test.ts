/** Antigravity has no package to install, so a small script plays its documented formats. */
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { agy } from '@aiq/providers/agy/provider';
import { write, writeJson } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { test } from './support/test.ts';

/** Logs each call, and answers from play.json beside it. Like agy, it rejects `-p` with no value. */
const FAKE = `#!/usr/bin/env node
const fs = require('node:fs');
const args = process.argv.slice(2);
const play = JSON.parse(fs.readFileSync(__dirname + '/play.json', 'utf8'));
const stdin = args.includes('--input-format') ? fs.readFileSync(0, 'utf8') : '';
fs.appendFileSync(__dirname + '/calls', JSON.stringify({ args, stdin, key: process.env.GEMINI_API_KEY }) + '\\n');
const emit = (value) => console.log(JSON.stringify(value));
if (args.includes('-p') && (args[args.indexOf('-p') + 1] ?? '-').startsWith('-')) process.exit(2);
if (args[0] === '--version') console.log(play.version);
else if (args[0] === '--help') console.error(play.help);
else if (play.signedOut) console.error('Authentication required'), setTimeout(() => {}, 60000);
else if (args[1] === '/usage') emit(play.usage);
else if (stdin) emit({ event: 'init', conversation_id: 'c1' }), emit({ event: 'result', result: play.result });
else console.log('The answer.');
if (play.error && (stdin || args.includes('fail'))) console.error(play.error), (process.exitCode = 3);
`;

const RESET = new Date(Date.now() + 3600_000).toISOString();
const buckets = [
  { id: 'gemini-5h', remaining_fraction: 0.75, reset_time: RESET },
  { id: 'gemini-weekly', remaining_fraction: 0.5, reset_time: RESET },
  { id: '3p-weekly', remaining_fraction: 0, reset_time: RESET },
];
const USAGE = { status: 'SUCCESS', num_turns: 0, command: { name: 'usage', data: { groups: [{ buckets }] } } };

function install(w, play = {}) {
  const binary = write(join(w.root, 'bin/agy'), FAKE, 0o755);
  write(join(w.root, 'bin/calls'), '');
  writeJson(join(w.root, 'bin/play.json'), { version: '1.5.22', help: '--settings', usage: USAGE, ...play });
  return { binary, home: agy.ordinaryHome(w.env), env: w.env };
}

const callsOf = (w) =>
  readFileSync(join(w.root, 'bin/calls'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const configure = (w, settings) => writeJson(join(w.home, '.gemini/antigravity-cli/settings.json'), settings);

async function milestone(w, play, request = {}) {
  const run = await agy.headless.prepare({
    cli: install(w, play),
    cwd: w.workspace,
    dir: mkdtempSync(join(w.root, 'run-')),
    intent: NO_INTENT,
    models: { overrides: {}, offered: null },
    check: 'npm test',
    prompt: '/go "on"\nnow',
    schema: { type: 'object' },
    conversation: null,
    ...request,
  });
  const { code, stdout, stderr } = await w.run(run.argv[0], run.argv.slice(1), { input: run.stdin });
  const [first] = stdout.split('\n').map((line) => run.reader.line(line, 0));
  return { ...callsOf(w).at(-1), ...run.reader.end({ code, stderr }, 0), conversation: first.signals[0].id };
}

test('only the current login can be an account, and its quota shows in the status', async ({ w }) => {
  install(w);
  for (const flags of [[], ['--home', join(w.root, 'other')]]) {
    const { code, stderr } = await w.aiq(['account', 'add', 'agy', 'second', ...flags]);
    expect([code, stderr]).toEqual([78, expect.stringContaining('--current')]);
  }
  await w.ok(['account', 'add', 'agy', 'me', '--current']);
  const { accounts } = await w.json('status');
  expect(accounts).toMatchObject([{ id: 'agy/me', eligible: true }]);
  expect(Object.fromEntries(accounts[0].windows.map(({ key, used_pct }) => [key, used_pct]))).toEqual({
    five_hour: 25,
    weekly: 50,
    'weekly:3p': 100,
  });
});

test('a probe spends nothing, and reports what could be paid for', async ({ w }) => {
  expect(await agy.probe(install(w, { version: '1.1.9' }))).toMatchObject({ login: 'unknown' });
  expect(callsOf(w).map(({ args }) => args)).toEqual([['--version']]);
  expect((await agy.probe(install(w, { usage: { ...USAGE, num_turns: 1 } }))).windows).toBeUndefined();
  expect(await agy.probe(install(w, { signedOut: true }))).toMatchObject({ login: 'signed-out' });

  const cli = install(w, { version: '1.10.0' });
  expect(await agy.probe(cli)).toMatchObject({ login: 'ok', canBill: false });
  expect((await agy.billing(cli, [], w.workspace)).paid).toBeUndefined();
  configure(w, { useG1Credits: true });
  expect(await agy.probe(cli)).toMatchObject({ login: 'ok', canBill: true });
  expect((await agy.billing(cli, [], w.workspace)).paid).toContain('useG1Credits');
  configure(w, { modelProvider: 'gemini' });
  expect(await agy.probe(cli)).toMatchObject({ login: 'ok', untold: true });
  configure(w, 'broken');
  await expect(agy.billing(cli, [], w.workspace)).rejects.toThrow('not a JSON object');
});

test('a milestone runs in the sandbox, and counts only if its turn ended well', async ({ w }) => {
  const result = { status: 'SUCCESS', response: 'Prose.', structured_output: { status: 'complete' } };
  const run = await milestone(w, { result }, { conversation: 'gone' });
  expect(run).toMatchObject({ answer: '{"status":"complete"}', conversation: 'c1' });
  expect(JSON.parse(run.stdin)).toEqual({ event: 'user', message: { content: '/go "on"\nnow' } });
  expect(run.args.join(' ')).toContain(
    'accept-edits --sandbox --settings {"permissions":{"allow":["command(npm test)"]}}',
  );

  const cut = await milestone(w, { help: '', result: { ...result, finished_reason: 'print_timeout' } });
  expect(cut).toMatchObject({ answer: null, signals: [{ cause: 'other' }] });
  expect(cut.args).not.toContain('--settings');

  const error = 'Individual quota reached. Try later.\nResets in 143h57m55s.';
  const spent = await milestone(w, { result: { status: 'ERROR', error }, error: 'AGY_ERROR: {"http_status":429}' });
  expect(spent.signals).toMatchObject([{ cause: 'limit', resetsAt: ((143 * 60 + 57) * 60 + 55) * 1000 }]);
  const down = await milestone(w, { result: { status: 'ERROR' }, error: 'AGY_ERROR: {"http_status":503}' });
  expect(down.signals).toMatchObject([{ cause: 'server' }]);
  await expect(milestone(w, { version: '1.4.12' })).rejects.toThrow('older than 1.5.0');
});

test('aiq run passes the prompt as a value and no stray key, and benches the account at a limit', async ({ w }) => {
  install(w, { error: 'Individual quota reached. Resets in 2h.' });
  await w.ok(['account', 'add', 'agy', 'me', '--current']);
  const env = { GEMINI_API_KEY: 'stray' };
  expect(await w.ok(['run', 'auto', '--providers', 'agy', '-p', '--why?'], { env })).toBe('The answer.\n');
  expect(callsOf(w).at(-1)).toEqual({ args: ['--disable-slash-commands', '--print=--why?'], stdin: '' });

  expect((await w.aiq(['run', 'agy', '--', '-p', 'fail'])).code).toBe(3);
  expect((await w.json('status')).accounts).toMatchObject([{ eligible: false }]);
});
