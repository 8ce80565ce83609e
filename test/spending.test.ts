import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { write } from '@aiq/rehearsal/files';
import { epoch } from '@aiq/rehearsal/ledger';
import { describe, expect } from 'vitest';
import { BOTH, fileText, script } from './support/agent.ts';
import { jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { test } from './support/test.ts';

describe.for(BOTH)('on %s', (provider) => {
  const a = `${provider}/a`;

  test.for([
    ['with requests faster than its readings', { stepSeconds: 0 }, 1],
    ['with subagents that burn quickly', { subagents: 2, subagentSteps: 100, stepSeconds: 0.2 }, 2],
  ])('an agent that ignores the wrap-up is stopped short of paid usage, %s', async ([, job, cost], { w }) => {
    w.job = { ...w.job, steps: 1000, obedient: false, ...job };
    await w.addAccount(a, { used: 70, paid: true, cost });
    await w.startLong(a);
    expect((await untilState(w, 'waiting')).reason).toMatch(/Waiting until/);
    expect([w.paidRequests, w.agents().length]).toEqual([0, 0]);
    expect(w.ledger(a).fiveHour.used).toBeGreaterThanOrEqual(cost === 1 ? 93 : 80);
  });
});

test('a burn that is steep from the first request is seen before the second', async ({ w }) => {
  w.job = { ...w.job, steps: 1000, obedient: false, stepSeconds: 0 };
  await w.addAccount('claude/a', { used: 93, paid: true, cost: 7 });
  await w.startLong('claude/a');
  await untilState(w, 'waiting');
  expect([w.turns().length, w.paidRequests]).toEqual([1, 0]);
});

test('with the daemon stopped, an agent on an account that can bill is held', async ({ w }) => {
  w.job = { ...w.job, steps: 1000, obedient: false, stepSeconds: 0.1 };
  await w.addAccount('codex/a', { used: 60, paid: true });
  await w.startLong('codex/a');
  await untilSteps(w, 1);
  expect(await w.ok(['daemon', 'stop'])).toContain('held');
  const turns = w.turns().length;
  await sleep(2000);
  expect(w.turns().length).toBeLessThanOrEqual(turns + 1);
  await w.ok(['daemon', 'start']);
  await untilSteps(w, w.steps().length + 2);
});

test('a reserve is the end of the window, and the work goes on after the reset', async ({ w }) => {
  w.configure('[accounts."claude/a"]\nreserve_pct = 20\n');
  w.job = { ...w.job, steps: 7, obedient: false };
  await w.addAccount('claude/a', { used: 76, paid: true });
  w.override = () => {
    const { fiveHour } = w.ledger('claude/a');
    if (fiveHour.used === 78) fiveHour.resetsAt = epoch() + 6;
    if (fiveHour.used >= 80) throw new Error('a request went into the reserve');
  };
  await w.startLong('claude/a');
  await jobFinishes(w);
});

test('keys in the environment never reach the agent, and one in the settings stops the start', async ({ w }) => {
  await w.addAccount('claude/a');
  script(w, { shell: 'echo "key:$ANTHROPIC_API_KEY" > key' }, { text: 'Done.' });
  await w.startLong('claude/a', [], {
    env: { ANTHROPIC_API_KEY: 'sk-ant-api03-made-up', ANTHROPIC_AUTH_TOKEN: 'made-up' },
  });
  expect(await w.until('key', () => fileText(w, 'key'), 60)).toBe('key:\n');
  await w.ok(['long', 'stop', '.']);

  write(
    join(w.workspace, '.claude/settings.local.json'),
    JSON.stringify({ apiKeyHelper: 'echo sk-ant-api03-made-up' }),
  );
  const { code, stderr } = await w.aiq(['long', 'claude', '--detach', '--task', 'Go.']);
  expect([code, stderr]).toEqual([78, expect.stringMatching(/^aiq: refused: no-accounts\n.*apiKeyHelper/)]);
  expect(w.standIns.counts.strangers).toBe(0);
});
