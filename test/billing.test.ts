/** Models, identities, seats and interactive launches: what the spending guard needs to know about an account. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LAST_WORDS } from '@aiq/rehearsal/agent';
import { write, writeJson } from '@aiq/rehearsal/files';
import { epoch } from '@aiq/rehearsal/ledger';
import { VENDORS } from '@aiq/rehearsal/vendors';
import { describe, expect } from 'vitest';
import { BOTH, says } from './support/agent.ts';
import { jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { useShims } from './support/everyday.ts';
import { test } from './support/test.ts';
import { WORK } from './support/work.ts';

const statusOf = async (w, id) => (await w.json('status')).accounts.find((account) => account.id === id);
const modelsOn = (w, id) => [...new Set(w.turns(id).map(({ model }) => model))];

/** Runs a shim in a terminal, and returns a reader of its screen. */
async function inTerminal(w, provider, ...args) {
  const tmux = (...words) => w.run('tmux', ['-S', join(w.root, 'user'), ...words]);
  const own = [...(provider === 'codex' ? ['--no-daemon'] : []), VENDORS[provider].bypassFlag, ...args];
  const errors = join(w.root, 'errors');
  await tmux('new-session', '-d', '-x', '120', '-y', '40', 'sh', '-c', `exec "$@" 2>${errors}`, 'sh', provider, ...own);
  return {
    screen: async () => (await tmux('capture-pane', '-p')).stdout,
    said: async () => (await w.run('cat', [errors])).stdout,
    close: () => tmux('kill-server'),
  };
}

test.for([
  ['a default', [], /^claude-opus/],
  ['a chosen tier', ['--model-tier', '3'], /^claude-haiku/],
])('%s crosses a move only if the user chose it, and the report names each model', async ([, flags, model], { w }) => {
  w.job.steps = 6;
  await w.addAccount('codex/a', { used: 94 });
  await w.addAccount('claude/b');
  await w.startLong('codex/a', flags);
  await jobFinishes(w);
  expect(modelsOn(w, 'claude/b')).toEqual([expect.stringMatching(model)]);
  const report = await w.ok(['long', 'report', '.']);
  for (const name of modelsOn(w)) expect(report).toContain(`The model is ${name}.`);
});

test.for([...Object.keys(WORK).map((kind) => ['fable', kind]), ['opus', 'worker']])(
  '%s needing credits is out on that account, for a %s',
  async ([model, kind], { w }) => {
    w.job.steps = 1;
    writeJson(join(w.home, '.claude/settings.json'), { model });
    await w.addAccount('claude/a');
    await w.addAccount('claude/b', { used: 40 });
    w.ledger('claude/a').creditModels = [model];
    await WORK[kind](w, 'claude');
    expect(w.trace()).toMatch(/^claude\/a:429 x1, claude\/b:200/);
    await w.ok(['run', 'claude', '--account', 'a', '--', '-p', '--model', 'sonnet', 'Hello.']);
  },
);

test('a policy that silences hooks and arrives only with the launch ends the agent, and fails doctor', async ({
  w,
}) => {
  Object.assign(w.job, { steps: 1000, obedient: false });
  await w.addAccount('claude/a', { used: 88, paid: true, plan: 'team' });
  w.ledger('claude/a').policy = { allowManagedHooksOnly: true };
  await w.startLong('claude/a');
  expect((await untilState(w, 'needs-you')).reason).toContain('remote-settings.json forbids the hooks');
  expect([w.turns().length < 4, w.launches.size]).toEqual([true, 1]);
  expect(await w.aiq(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(/forbids\s+the\s+hooks/) });
});

test.for([
  ['keeps no rollout', ['exec', '--ephemeral', 'Work.'], 7],
  ['is a review', ['review', '--uncommitted'], 0],
])('a Codex worker that %s is stopped short of paid usage', async ([, args, thinks], { w }) => {
  await w.addAccount('codex/a', { used: 80, paid: true });
  w.override = () => sleep(w.turns().length === 1 ? thinks * 1000 : 0, { shell: 'sleep 0.4' });
  const { code } = await w.aiq(['run', 'codex', '--', '--yolo', ...args]);
  expect([code, w.paidRequests, w.turns().length > 5]).toEqual([75, 0, true]);
});

test('a worker that waits for its next message is stopped when others use its account up', async ({ w }) => {
  await w.addAccount('claude/a', { used: 50, paid: true });
  w.override = () => ({ text: 'Hello.' });
  const message = JSON.stringify({ type: 'user', message: { role: 'user', content: 'Hi' } });
  const run = 'aiq run claude -- -p --verbose --input-format stream-json --output-format stream-json';
  const dialogue = w.run('bash', ['-c', `${run} < <(echo '${message}'; exec sleep 20 2>&-)`]);
  await w.until('an answer', () => w.turns().length);
  w.ledger('claude/a').fiveHour.used = 99;
  await w.aiq(['run', 'claude', '--', '-p', 'Hi']);
  expect((await dialogue).code).toBe(75);
});

test('a home that is signed in with a key gets no worker', async ({ w }) => {
  w.job.steps = 1;
  await w.addAccount('codex/a');
  await w.addAccount('codex/b', { used: 50 });
  writeJson(join(w.data, 'codex/a/auth.json'), { auth_mode: 'apikey', OPENAI_API_KEY: 'made-up' });
  expect(await WORK.worker(w, 'codex')).toContain(LAST_WORDS);
});

test('a metered `claude -p` prints what the bare CLI does', async ({ w }) => {
  await w.addAccount('claude/a', { paid: true });
  const bare = (args) => w.run('claude', args, { env: { CLAUDE_CONFIG_DIR: join(w.data, 'claude/a') } });
  const kinds = (stdout) =>
    [JSON.parse(stdout)].flat().flatMap(({ type }) => (type === 'rate_limit_event' ? [] : type));
  const structured = ({ blocks }) =>
    blocks.at(-1).includes('provided') ? { text: 'Given.' } : { tool: { name: 'StructuredOutput', input: { a: 1 } } };
  const twoTurns = (turn) => {
    if (turn.subagent) return sleep(500, { text: 'Found.' });
    return says(turn, 'Found.')
      ? { text: 'Second.' }
      : says(turn, 'Side job')
        ? { text: 'First.' }
        : { subagent: 'Side job' };
  };
  for (const [flags, reply, shape = String] of [
    [[], () => ({ text: '{"type":"words"}\nover two lines' })],
    [['--max-turns', '1'], () => ({ shell: 'true' })],
    [['--json-schema', '{"type":"object"}'], structured],
    [[], () => ({ httpError: 400 })],
    [['--resume', '11111111-1111-4111-8111-111111111111'], () => ({ text: 'Hello.' })],
    [['--include-partial-messages'], () => ({ text: 'Hello.' })],
    [[], twoTurns],
    [['--output-format', 'json'], () => ({ text: 'Hello.' }), kinds],
    [['--output-format', 'json', '--verbose'], () => ({ text: 'Hello.' }), kinds],
  ]) {
    w.override = reply;
    const args = ['-p', ...flags, '--', 'Go.'];
    const results = [await bare(args), await w.aiq(['run', 'claude', '--', ...args])];
    const [own, metered] = results.map(({ code, stdout }) => [code, shape(stdout.replace(/req_\w+/, ''))]);
    expect(metered).toEqual(own);
  }
});

describe.for(BOTH)('on %s', (provider) => {
  const [a, b] = [`${provider}/a`, `${provider}/b`];

  test('an interactive launch reports its quota with no poll, says that it can bill, and is not followed by another', async ({
    w,
  }) => {
    w.job.steps = 3;
    const statusLine = { type: 'command', command: 'echo my own line' };
    writeJson(join(w.home, '.claude/settings.json'), { skipDangerousModePermissionPrompt: true, statusLine });
    await w.addAccount(a, { used: 80, cost: 4, paid: true });
    await w.addAccount(b, { used: 60 });
    await w.ok(['account', 'use', a]);
    await useShims(w);
    w.ledger(a).usageError = 500;
    const terminal = await inTerminal(w, provider, 'Work.');
    await w.until('the answer', async () => (await terminal.screen()).includes(LAST_WORDS));
    if (provider === 'claude')
      await w.until('their status line', async () => /my own line/.test(await terminal.screen()));
    expect(await terminal.said()).toContain(`aiq: ${a} has paid usage switched on`);
    await w.until('the reading', async () => (await statusOf(w, a)).windows[0].used_pct === 96, 20, 500);
    await terminal.close();

    await inTerminal(w, provider, 'More.');
    await w.until('the other account', () => w.turns(b).length > 0);
  });

  test('an account on which someone else has signed in gets no code until the user confirms them', async ({ w }) => {
    w.job.steps = 1;
    await w.addAccount(a);
    w.configure(`[workspaces."${w.workspace}"]\naccounts = ["${a}"]`);
    w.signIn(`${provider}/stranger`, { home: join(w.data, a) });
    for (const kind of ['worker', 'session', 'milestone'])
      expect(await WORK[kind](w, provider)).toContain(`\`aiq account login ${a}\` confirms who`);
    expect(await w.aiq(['run', provider])).toMatchObject({ code: 78 });
    expect(await w.ok(['account', 'list'])).toMatch(/added\s+as\s+a@example.com[\s\S]*stranger@example.com/);
    expect(w.turns()).toEqual([]);

    const signsIn = `#!/bin/sh\ncase $1$2 in authlogin | login--device-auth | login) exit ;; esac\nexec ${provider} "$@"`;
    w.configure(`[providers.${provider}]\nbinary = "${write(join(w.root, 'wrapper'), signsIn, 0o755)}"`);
    expect(await w.ok(['account', 'login', a])).toContain('signed in as stranger@example.com');
    await w.until('the task', () => w.turns(`${provider}/stranger`).length > 0);
  });

  test('a seat that is billed by credits alone shows its limit, serves a person, and works with consent', async ({
    w,
  }) => {
    w.job.steps = 1;
    w.signIn(a, { paid: true });
    Object.assign(w.ledger(a), { fiveHour: null, weekly: null, monthly: { used: 20, resetsAt: epoch() + 9e5 } });
    await w.ok(['account', 'add', provider, 'a']);
    expect(await statusOf(w, a)).toMatchObject({ problem: null, windows: [{ key: 'monthly', used_pct: 20 }] });
    expect(await w.aiq(['account', 'poll'])).toMatchObject({ code: 0 });
    await useShims(w);
    const terminal = await inTerminal(w, provider, 'Work.');
    await untilSteps(w, 1);
    expect(await terminal.said()).toContain('every request is paid for');
    await terminal.close();

    w.configure(`[accounts."${a}"]\nextra_usage = true`);
    expect(await WORK.worker(w, provider)).toContain(LAST_WORDS);
    w.finished = false;
    expect(await WORK.session(w, provider)).toBe(LAST_WORDS);
  });
});

test('a Gemini account that was signed out comes back', async ({ w }) => {
  await w.addAccount('gemini/a');
  w.override = () => ({ text: 'Hello.' });
  w.ledger('gemini/a').authOk = false;
  await w.aiq(['run', 'gemini', '--', '-p', 'Hi.']);
  expect((await statusOf(w, 'gemini/a')).login).toBe('signed-out');
  w.ledger('gemini/a').authOk = true;
  await w.ok(['account', 'poll']);
  expect(await w.ok(['run', 'gemini', '--', '-p', 'Hi.'])).toContain('Hello.');
});
