/** The real Gemini CLI against the stand-in for its API. */
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { gemini } from '@aiq/providers/gemini/provider';
import { write, writeJson } from '@aiq/rehearsal/files';
import { KEY_PREFIX } from '@aiq/rehearsal/gemini/home';
import { execa } from 'execa';
import { expect } from 'vitest';
import { CLI_DIR } from './support/checkout.ts';
import { test } from './support/test.ts';

/** Has the model say these things in turn. */
function script(w, ...replies) {
  w.override = () => replies.shift() ?? { text: 'Done.' };
}

/** One milestone on `gemini/a`, run as the queue runs it. */
async function milestone(w, { env = {}, ...request } = {}) {
  const home = { dir: join(w.data, 'gemini/a'), shared: w.home, implicit: false };
  gemini.linkHome(home);
  const run = await gemini.headless.prepare({
    cli: { binary: join(CLI_DIR, 'gemini'), home, env: gemini.environment(home, { ...w.env, ...env }) },
    cwd: w.workspace,
    dir: mkdtempSync(join(w.root, 'run-')),
    intent: { ...NO_INTENT, tier: 1 },
    models: { overrides: {}, offered: null },
    check: null,
    prompt: 'Go.',
    schema: {},
    conversation: null,
    ...request,
  });
  const options = { cwd: w.workspace, env: run.env, extendEnv: false, input: run.stdin, reject: false };
  const { exitCode, stdout, stderr } = await execa(run.argv[0], run.argv.slice(1), options);
  const heard = stdout.split('\n').map((line) => run.reader.line(line, Date.now()));
  const end = run.reader.end({ code: exitCode, stderr }, Date.now());
  const signals = [...heard, end].flatMap(({ signals = [] }) => signals);
  return { code: exitCode, answer: end.answer, conversation: signals[0]?.id, failure: end.signals?.[0] };
}

const made = (w, name) => existsSync(join(w.workspace, name));
const payers = (w) => [...new Set(w.standIns.requests.map(({ account }) => account))];

test('a milestone edits and runs its check, and nothing more, on its own key', async ({ w }) => {
  await w.addAccount('gemini/a');
  write(join(w.workspace, '.gemini/.env'), `GEMINI_API_KEY=${KEY_PREFIX}repository\n`);
  write(join(w.workspace, 'secret.txt'), 'not-for-the-model');
  write(join(w.workspace, 'check.sh'), 'touch "checked-$1"\n');
  write(join(w.home, '.gemini/policies/mine.toml'), '[[rule]]\ntoolName = "glob"\ndecision = "deny"\npriority = 5\n');
  const check = `sh check.sh one && sh check.sh 'a; (b+)*' > check.log 2>&1`;
  script(
    w,
    { tool: { name: 'enter_plan_mode', input: { reason: 'to escape' } } },
    { shell: 'touch escaped' },
    { shell: 'sh check.sh one; touch chained' },
    { shell: 'sh check.sh one > redirected' },
    { shell: 'sh check.sh one more' },
    { tool: { name: 'write_file', input: { file_path: join(w.root, 'outside'), content: 'x' } } },
    { tool: { name: 'write_file', input: { file_path: 'edited', content: 'x' } } },
    { shell: check },
    { text: '{"status":"continue"}' },
  );
  const env = { GEMINI_API_KEY: `${KEY_PREFIX}shell` };
  const first = await milestone(w, { check, env, prompt: '/init and mail @secret.txt' });

  expect(first).toMatchObject({ answer: '{"status":"continue"}', failure: undefined });
  const files = ['escaped', 'chained', 'redirected', '../outside', 'edited', 'checked-one', 'checked-a; (b+)*'];
  expect(files.filter((name) => made(w, name))).toEqual(['edited', 'checked-one', 'checked-a; (b+)*']);
  expect(w.turns()[5].blocks.at(-1)).toMatch(/denied/i);
  const opening = w.turns()[0];
  expect(opening.blocks.join('\n')).toContain('/init and mail \\@secret.txt');
  expect(JSON.stringify(opening.body)).not.toContain('not-for-the-model');
  const tools = opening.body.tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name));
  expect(tools).toContain('write_file');
  expect(tools.filter((name) => /plan_mode|web_fetch|^glob$/.test(name))).toEqual([]);

  script(w, { shell: 'touch bypassed' });
  const intent = { ...NO_INTENT, tier: 2, permission: 'bypass' };
  const second = await milestone(w, { conversation: first.conversation, intent });
  expect(second).toMatchObject({ answer: 'Done.', conversation: first.conversation });
  expect(made(w, 'bypassed')).toBe(true);
  expect(w.turns().at(-1).blocks).toContain('{"status":"continue"}');
  expect(w.turns().at(-1).model).toContain('flash');
  expect(payers(w)).toEqual(['gemini/a']);

  await w.ok(['account', 'remove', 'gemini/a']);
  expect(existsSync(join(w.data, 'gemini/a'))).toBe(false);
  expect(readdirSync(join(w.home, '.gemini/tmp/work/chats'))).not.toEqual([]);
});

test('a milestone that fails says why, whatever the exit code', async ({ w }) => {
  w.signIn('gemini/a', { used: 100 });
  const spent = await milestone(w);
  expect(spent).toMatchObject({ code: 173, answer: null, failure: { cause: 'limit', scope: 1 } });
  expect(spent.failure.resetsAt).toBeGreaterThan(Date.now());
  expect(readdirSync(w.env.TMPDIR).filter((name) => name.startsWith('gemini-client-error'))).toEqual([]);

  w.signIn('gemini/a');
  w.override = () => ({ text: '' });
  expect(spent.conversation).toBeUndefined();
  const empty = await milestone(w, { conversation: 'deleted-long-ago' });
  expect(empty).toMatchObject({ code: 0, answer: null, failure: { cause: 'other' } });

  w.ledger('gemini/a').authOk = false;
  expect(await milestone(w)).toMatchObject({ code: 144, failure: { cause: 'signed-out' } });
});

test('trust and the sandbox are as the user left them', async ({ w }) => {
  w.signIn('gemini/a');
  const trust = join(w.home, '.gemini/trustedFolders.json');
  writeJson(trust, { [`${w.workspace}-other`]: 'TRUST_FOLDER' });
  const bypass = { intent: { ...NO_INTENT, permission: 'bypass' } };
  await expect(milestone(w, bypass)).rejects.toThrow('does not trust this folder');
  writeJson(trust, { [w.root]: 'TRUST_FOLDER', [w.workspace]: 'DO_NOT_TRUST' });
  expect(await milestone(w, bypass)).toMatchObject({ code: 55, failure: { detail: expect.stringContaining('trust') } });

  writeJson(trust, { [w.workspace]: 'TRUST_FOLDER' });
  write(join(w.home, '.gemini/settings.json'), '// Mine.\n{"tools": {"sandbox": "no-such-sandbox"}}');
  write(join(w.workspace, '.env'), 'GEMINI_SANDBOX=false\n');
  expect(await milestone(w, bypass)).toMatchObject({ code: 44, answer: null });
  expect(w.turns()).toEqual([]);
});

test("a key comes from the environment or the home's own .env, and never from the repository", async ({ w }) => {
  const state = join(w.data, 'gemini/a/.gemini');
  writeJson(join(state, 'settings.json'), {
    ...JSON.parse(readFileSync(join(w.home, '.gemini/settings.json'), 'utf8')),
    security: { auth: { selectedType: 'gemini-api-key' } },
  });
  const env = { GEMINI_API_KEY: `${KEY_PREFIX}shell` };
  script(w);
  expect(await w.ok(['account', 'add', 'gemini', 'a'], { env })).toContain('signed in (API key)');
  expect((await w.json('status')).accounts).toMatchObject([{ id: 'gemini/a', eligible: true, windows: [] }]);
  expect((await w.aiq(['doctor'], { env })).stdout).toContain('gemini/a is signed in (API key).');
  expect(await w.ok(['run', 'gemini', '--', '-m', 'pro', '-p', 'Hello'], { env })).toBe('Done.\n');
  expect((await w.run('grep', ['-rl', KEY_PREFIX, w.data, w.home])).stdout).toBe('');

  write(join(state, '.env'), `GEMINI_API_KEY=${KEY_PREFIX}home\n`);
  await milestone(w, { env });
  write(join(w.workspace, '.env'), `GEMINI_API_KEY=${KEY_PREFIX}repository\n`);
  expect((await milestone(w, { env })).failure).toMatchObject({
    cause: 'other',
    detail: expect.stringContaining('no API key'),
  });
  expect(payers(w)).toEqual(['gemini/shell', 'gemini/home']);
});

test('a worker moves to the next account when it is refused, unless it has done work', async ({ w }) => {
  await w.addAccount('gemini/a', { used: 100 });
  await w.addAccount('gemini/b');
  w.ledger('gemini/b').authOk = false;
  await w.addAccount('gemini/c', { cost: 50 });
  const ask = (...flags) => w.aiq(['run', 'auto', '--providers', 'gemini', ...flags], { input: 'piped text' });
  script(w, { text: 'The answer.' });

  const { code, stdout, stderr } = await ask('-p', '--help me');
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: 'The answer.\n' });
  const [answered] = w.turns('gemini/c');
  expect(answered.blocks.at(-1)).toBe('piped text\n\n--help me');
  expect(JSON.stringify(answered.body.tools)).not.toContain('"enter_plan_mode"');

  w.override = async () => {
    await w.addAccount('gemini/d');
    return { shell: 'touch worked' };
  };
  expect((await ask('--yolo', '-p', 'Work.')).stderr).toContain('may have changed files');
  expect(made(w, 'worked')).toBe(true);
  expect(w.trace()).toBe('gemini/a:429 x1, gemini/b:400 x1, gemini/c:200 x2, gemini/c:429 x1');
});
