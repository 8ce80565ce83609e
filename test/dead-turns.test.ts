import { join } from 'node:path';
import { hasHistory, TASK } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { describe, expect } from 'vitest';
import { BOTH, hearNotifications, says } from './support/agent.ts';
import { exhaust, jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { openTerminal } from './support/terminal.ts';
import { test } from './support/test.ts';

const UNREADABLE = {
  claude: { message: 'messages.1.content.0: Invalid `signature` in `thinking` block' },
  codex: {
    type: 'invalid_request_error',
    code: 'invalid_encrypted_content',
    message: 'The encrypted content could not be verified.',
  },
};

describe.for(BOTH)('on %s', (provider) => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => `${provider}/${name}`);

  test('a revoked login moves the session, and history that the successor cannot read starts it fresh', async ({
    w,
  }) => {
    const heard = hearNotifications(w);
    w.job.steps = 5;
    w.override = (turn) =>
      turn.account === b && hasHistory(turn) ? { httpError: 400, error: UNREADABLE[provider] } : undefined;
    await w.addAccount(a);
    await w.addAccount(b);
    await w.startLong(a);
    await untilSteps(w, 2);
    w.ledger(a).authOk = false;
    await jobFinishes(w);
    expect(w.turns(b)[0].status).toBe(400);
    expect(
      says(
        w.turns(b).find(({ status }) => status === 200),
        TASK,
      ),
    ).toBe(true);
    expect(heard().filter(({ event }) => event === 'needs-you')).toMatchObject([
      { account: a, message: expect.stringContaining(`aiq account login ${a}`) },
    ]);
  });

  test('a resume that the vendor refuses starts fresh from the note', async ({ w }) => {
    w.job.steps = 1000;
    await w.addAccount(a);
    await w.startLong(a);
    await untilSteps(w, 2);
    await w.powerCut();
    await w.run('find', [join(w.home, `.${provider}`), '-name', '*.jsonl', '-delete']);
    w.job.steps = w.steps().length + 1;
    await w.ok(['daemon', 'start']);
    await jobFinishes(w);
    expect(says(w.turns().at(-1), TASK) && !hasHistory(w.turns().at(-1))).toBe(true);
  });

  test('throttling and server errors are waited out on the same account', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(a);
    await w.addAccount(c);
    await w.startLong(a, [], { env: { CLAUDE_CODE_MAX_RETRIES: '0' } });
    await untilSteps(w, 1);
    w.ledger(a).outage = { status: provider === 'claude' ? 529 : 429, requests: 1000 };
    expect((await untilState(w, 'waiting')).reason).toMatch(/Trying again at .*\d\d:\d\d/);
    w.ledger(a).outage = undefined;
    await jobFinishes(w);
    expect(w.turns(c)).toEqual([]);
  });

  test('a reset that comes late is tried again with pauses', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(a);
    await w.startLong(a);
    await untilSteps(w, 1);
    exhaust(w, a, 3);
    w.ledger(a).resetDelaySeconds = 5;
    await jobFinishes(w);
    expect(w.turns().filter(({ status }) => status === 429).length).toBeLessThan(6);
  });
});

test('a job that starts with every account out waits, and quota that is back early ends the wait', async ({ w }) => {
  const heard = hearNotifications(w, '[poll]\ninterval_seconds = 1');
  w.job.steps = 1;
  await w.addAccount('codex/a', { used: 100 });
  expect(await w.startLong('codex/a')).toMatch(/waiting[\s\S]*Waiting until .*\d\d:\d\d for codex\/a/);
  expect(await w.pane()).toContain('Waiting until');
  w.ledger('codex/a').fiveHour.used = 0;
  await jobFinishes(w);
  expect(heard().map(({ event }) => event)).toEqual(['waiting']);
});

test('an agent that never ends its wrap-up is moved all the same', async ({ w }) => {
  w.configure('[long]\nwrap_up_seconds = 2\n');
  w.job = { ...w.job, steps: 1000, obedient: false };
  await w.addAccount('claude/a', { used: 96, cost: 0.01 });
  await w.addAccount('claude/b');
  await w.startLong('claude/a');
  await w.until('move', () => w.turns('claude/b').length > 0, 60);
  w.job.steps = w.steps().length + 1;
  await jobFinishes(w);
  expect(w.turns().every(({ status }) => status === 200)).toBe(true);
});

test("a limit that only Codex's subagents meet moves the work on", async ({ w }) => {
  w.job = { ...w.job, steps: 1, subagents: 1, subagentSteps: 1000 };
  await w.addAccount('codex/a');
  await w.addAccount('codex/b');
  await w.startLong('codex/a');
  await w.until("end of the parent's turn", () => w.finished, 60);
  exhaust(w, 'codex/a');
  expect(says(await w.until('move', () => w.turns('codex/b')[0], 60), '[aiq continue]')).toBe(true);
});

test('a Codex goal goes on with the successor, after a limit that stopped it and after a wrap-up', async ({ w }) => {
  await w.addAccount('codex/a');
  await w.addAccount('codex/b');
  await w.addAccount('codex/c', { used: 50 });
  // Each turn ends after one call, so only the goal can start the next.
  let calls = 0;
  w.override = () => (calls++ % 2 === 0 ? { shell: 'sleep 0.3' } : { text: 'More to do.' });
  const terminal = await openTerminal(w, ['aiq', 'long', 'codex', '--account', 'a', '--yolo']);
  await terminal.waitFor('Ask Codex to do anything', 60);
  await terminal.type('/goal keep going');
  await terminal.waitFor('keep going');
  await w.until('goal', () => terminal.press('Enter').then(() => w.turns().length > 0), 30, 1000);
  await w.until('second turn', () => w.turns().length > 3);
  exhaust(w, 'codex/a');
  await w.until('turns of the goal on the successor', () => w.turns('codex/b').length > 5, 60);
  Object.assign(w.ledger('codex/b'), { costPerRequest: 0.1 }).fiveHour.used = 96;
  await w.until('turns of the goal after the wrap-up', () => w.turns('codex/c').length > 5, 60);
  expect(w.turns('codex/b').every(({ status }) => status === 200)).toBe(true);
  expect(countOf('wrap-up', w.turns('codex/c')[0])).toBe(1);
});
