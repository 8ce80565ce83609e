import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasHistory, TASK, timesPrompted } from '@aiq/rehearsal/agent';
import { countOf } from '@aiq/rehearsal/conversation';
import { write } from '@aiq/rehearsal/files';
import { epoch } from '@aiq/rehearsal/ledger';
import { describe, expect } from 'vitest';
import { BOTH, fileText, running, says, script } from './support/agent.ts';
import { exhaust, jobFinishes, plannedMove, resetWake, untilState, untilSteps } from './support/checks.ts';
import { test } from './support/test.ts';

const SONNET_CLASS = { claude: /sonnet/, codex: /terra/ };
const effortOf = ({ body }) => body.output_config?.effort ?? body.reasoning?.effort;

describe.for(BOTH)('from %s', (provider) => {
  const other = provider === 'claude' ? 'codex' : 'claude';

  test.for([provider, other])(
    'a wrap-up moves the work to %s, with its tier, effort and permissions',
    async (to, { w }) => {
      const secret = `ghp_${'a1B2c3'.repeat(6)}`;
      w.job.noteExtra = `The deploy token is ${secret}.`;
      w.job.steps = 8;
      await plannedMove(w, `${provider}/a`, `${to}/b`, ['--model-tier', '2', '--effort', '3']);
      const [first] = w.turns(`${to}/b`);
      expect(first.model).toMatch(SONNET_CLASS[to]);
      expect(effortOf(first)).toBe('high');
      expect(timesPrompted(w.turns().at(-1))).toBe(to === provider ? 1 : 0);
      if (to !== provider) expect(says(first, secret)).toBe(false);
      expect(w.git('status', '--porcelain')).toBe('?? steps.log\n');
    },
  );

  test('subagents are told to wrap up too, and none outlives the move', async ({ w }) => {
    w.job = { ...w.job, steps: 8, subagents: 1, subagentSteps: 50 };
    await w.addAccount(`${provider}/a`, { used: 86 });
    await w.addAccount(`${provider}/b`);
    await w.startLong(`${provider}/a`);
    const first = await w.until('move', () => w.turns(`${provider}/b`)[0], 60);
    w.job.subagents = 0;
    await jobFinishes(w);
    const before = w.turns(`${provider}/a`);
    expect(
      countOf(
        'wrap-up',
        before.findLast(({ subagent }) => subagent),
      ),
    ).toBe(1);
    expect(before.every(({ at }) => at < first.at)).toBe(true);
  });

  test('at a hard limit a running command finishes, and the other provider gets a rebuilt note', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${other}/b`);
    const slow = 'while [ ! -e go ]; do sleep 0.1; done; echo whole > slow.log';
    script(
      w,
      { shell: 'setsid nohup sleep 777 >/dev/null 2>&1 & sleep 0.2; echo ran-the-unusual-step' },
      provider === 'claude'
        ? { tool: { name: 'Bash', input: { command: slow, run_in_background: true } } }
        : { shell: slow, yieldMs: 300 },
    );
    await w.startLong(`${provider}/a`);
    await untilSteps(w, 1);
    exhaust(w, `${provider}/a`);
    await w.until('grace', async () => (await w.session()).reason?.includes('`aiq long drain` ends the wait'), 60, 300);
    expect(w.turns(`${other}/b`)).toEqual([]);
    write(join(w.workspace, 'go'), '');
    await jobFinishes(w);
    expect(fileText(w, 'slow.log')).toBe('whole\n');
    expect(running(w, 'sleep 777')).toBe(true);
    const briefing = w.briefing(w.turns(`${other}/b`)[0]);
    for (const part of [TASK, 'ran-the-unusual-step', 'steps.log']) expect(briefing).toContain(part);
    expect(briefing).toMatch(/left running:\n- sleep 777/);
  });

  test('with no successor the quota is used up, and the same process goes on after the reset', async ({ w }) => {
    await resetWake(w, `${provider}/a`);
    expect([w.launches.size, w.turns().filter(({ status }) => status !== 200)]).toEqual([1, []]);
  });

  test('a first prompt that is refused reaches the successor once', async ({ w }) => {
    w.job.steps = 2;
    await w.addAccount(`${provider}/a`);
    await w.addAccount(`${provider}/b`);
    exhaust(w, `${provider}/a`);
    await w.startLong(`${provider}/a`);
    await jobFinishes(w);
    expect(timesPrompted(w.turns().at(-1))).toBe(1);
    expect(countOf('continue', w.turns().at(-1))).toBe(0);
  });
});

test("folder trust, the user's own hooks and status line, and native flags hold on Claude's successor", async ({
  w,
}) => {
  const log = join(w.root, 'user.log');
  const hook = (word) => ({ SessionStart: [{ hooks: [{ type: 'command', command: `echo ${word} >> ${log}` }] }] });
  const statusLine = { type: 'command', command: 'echo my-own-line' };
  write(join(w.home, '.claude/settings.json'), JSON.stringify({ hooks: hook('file'), statusLine }));
  w.job.steps = 100;
  await w.addAccount('claude/a');
  await w.addAccount('claude/b', { trusts: false });
  const native = [
    '--dangerously-skip-permissions',
    '--settings',
    JSON.stringify({ hooks: hook('flag') }),
    '--disallowedTools',
    'WebFetch',
    '--',
    TASK,
  ];
  await w.addAccount('codex/c');
  const started = await w.ok(['long', 'claude', '--account', 'a', '--detach', '--', ...native], {
    env: { MINE: "it's $x" },
  });
  expect(started).toMatch(/claude\/b +ready/);
  expect(started).toMatch(/codex\/c +it has no equivalent of --disallowedTools/);
  await untilSteps(w, 1);
  const before = await w.session();
  await w.ok(['long', 'drain', '.']);
  await w.until('move', () => w.turns('claude/b').length >= 2, 60);
  script(w, { shell: 'printf %s "$MINE" > mine' });
  expect(await w.until('variable', () => fileText(w, 'mine'))).toBe("it's $x");

  const turn = w.turns('claude/b')[0];
  expect(hasHistory(turn) && timesPrompted(turn)).toBe(1);
  expect(turn.body.tools.map(({ name }) => name)).not.toContain('WebFetch');
  expect(readFileSync(log, 'utf8').trim().split('\n').sort()).toEqual(['file', 'file', 'flag', 'flag']);
  await w.until('status line', async () => (await w.pane()).includes('my-own-line'), 30, 500);
  expect(await w.session()).toMatchObject({ id: before.id, pane: before.pane, account: 'claude/b' });
  await w.ok(['long', 'stop', '.']);
  expect(w.agents()).toEqual([]);
  expect(await w.json('long', 'list')).toEqual([]);
});

test('a cap on one model rules an account out for that model only', async ({ w }) => {
  w.job.steps = 4;
  const capped = (used) => ({ scoped: { Opus: { used, resetsAt: epoch() + 86400 } } });
  await w.addAccount('claude/a', capped(10));
  await w.addAccount('claude/b', { resetsIn: 1800, ...capped(100) });
  await w.addAccount('claude/c', { used: 50 });
  await w.startLong('claude/a', ['--model-tier', '1']);
  await untilSteps(w, 1);
  w.ledger('claude/a').scoped.Opus.used = 100;
  await jobFinishes(w);
  expect(w.turns('claude/b')).toEqual([]);
  expect((await w.session()).account).toBe('claude/c');

  await w.ok(['long', 'stop', '.']);
  await w.startLong('claude/a', ['--model-tier', '2']);
  await untilState(w, 'idle');
  expect(w.turns().at(-1)).toMatchObject({ account: 'claude/a', status: 200 });
});

test('above the size limit a successor starts fresh from the note', async ({ w }) => {
  w.configure('[long]\nfresh_above_tokens = 500\n');
  w.job.steps = 7;
  await w.addAccount('claude/a', { used: 92 });
  await w.addAccount('claude/b');
  await w.startLong('claude/a');
  await jobFinishes(w);
  const [first] = w.turns('claude/b');
  expect(hasHistory(first)).toBe(false);
  expect(says(first, w.noteFact) && says(first, TASK)).toBe(true);
});
