import { join } from 'node:path';
import { countOf } from '@aiq/rehearsal/conversation';
import { write } from '@aiq/rehearsal/files';
import { releaseReset, shortenWait } from '@aiq/rehearsal/short-wait';
import { describe, expect } from 'vitest';
import { BOTH, hearNotifications, running, says, script } from './support/agent.ts';
import { jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { test } from './support/test.ts';

const sentBack = (turn) => turn.blocks.filter((block) => block.includes('its check fails')).length;

test('a night: one move, one wait, sent back twice, done, and a report of it all', async ({ w }) => {
  const heard = hearNotifications(w);
  write(join(w.workspace, 'old.test.js'), 'assert(true)\n');
  w.git('add', '.');
  w.git('commit', '-qm', 'Add a test');
  w.job.steps = 17;
  w.job.stepSeconds = 0.4;
  await w.addAccount('claude/a', { used: 92 });
  await w.addAccount('claude/b', { used: 88 });
  const fixes = ['git rm -q old.test.js && git commit -qm "Drop the old test"', 'echo fixed > FIXED'];
  let round = 0;
  w.override = (turn) => {
    return sentBack(turn) > round ? { shell: fixes[round++] } : undefined;
  };
  shortenWait(w, 'claude/b', 4);
  await w.startLong('claude/a', ['--until', 'test -e FIXED || { echo "3 tables differ"; exit 1; }']);
  await w.until('move', () => w.turns('claude/b').length > 0, 60);
  // Otherwise the session would go back for the last percent, instead of waiting.
  await w.ok(['account', 'disable', 'claude/a']);
  await untilState(w, 'waiting');
  releaseReset(w, 'claude/b');
  await untilState(w, 'done');
  await jobFinishes(w);
  expect(sentBack(w.turns().at(-1))).toBe(2);
  expect(says(w.turns().at(-1), '3 tables differ')).toBe(true);

  await w.ok(['long', 'stop', '.']);
  const report = await w.until('last restore point', async () => {
    const found = await w.json('long', 'report');
    return found.restore_points.at(-1).label === 'end' && found;
  });
  expect(report).toMatchObject({
    outcome: 'done',
    needs_you: [expect.stringContaining('test file')],
    check: { ok: true, runs: 3, failures: 2 },
  });
  expect(report.timeline.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['start', 'move', 'wait', 'done']));
  expect(report.time.waited_seconds).toBeGreaterThan(0);
  expect(report.accounts.map(({ account, used_pct }) => [account, used_pct.five_hour > 3])).toEqual([
    ['claude/a', true],
    ['claude/b', true],
  ]);
  expect(report.changes).toMatchObject({ commits: [{ subject: 'Drop the old test' }], flagged_tests: ['old.test.js'] });
  expect(report.note.text).toContain(w.noteFact);
  expect(await w.ok(['long', 'report'])).toMatch(/claude\/a[\s\S]*claude\/b[\s\S]*old\.test\.js/);

  const events = heard().map(({ event }) => event);
  expect(events.filter((event) => event !== 'moved')).toEqual(['waiting', 'done']);
  expect(events[0]).toBe('moved');
  expect(w.git('ls-tree', '--name-only', report.restore_points[0].ref)).toBe('README.md\nold.test.js\n');
  expect(w.git('status', '--porcelain')).toBe('?? FIXED\n?? steps.log\n');
});

describe.for(BOTH)('on %s', (provider) => {
  test('a message arrives once in mid-turn, and a failing check sends the agent back with its jobs alive', async ({
    w,
  }) => {
    w.job.steps = 1000;
    await w.addAccount(`${provider}/a`);
    script(
      w,
      provider === 'claude'
        ? { tool: { name: 'Bash', input: { command: 'sleep 777', run_in_background: true } } }
        : { shell: 'sleep 777', yieldMs: 300 },
    );
    await w.startLong(`${provider}/a`, ['--until', 'test -e FIXED']);
    await untilSteps(w, 3);
    const { pid, forecast } = await w.session();
    expect(Date.parse(forecast.low_at)).toBeGreaterThan(Date.now());

    await w.ok(['long', 'say', '.', 'skip the audit tables']);
    await w.until('message', () => says(w.turns().at(-1), 'skip the audit tables'));
    expect(countOf('continue', w.turns().at(-1))).toBe(0);
    w.override = (turn) => void (sentBack(turn) > 0 && write(join(w.workspace, 'FIXED'), ''));
    w.job.steps = w.steps().length + 1;
    expect((await untilState(w, 'done')).pid).toBe(pid);
    expect(running(w, 'sleep 777')).toBe(true);
    expect(
      w
        .turns()
        .at(-1)
        .blocks.filter((block) => block.includes('skip the audit tables')),
    ).toHaveLength(1);
  });
});

test('a check that keeps failing on an unchanged tree needs the user, also outside git', async ({ w }) => {
  await w.addAccount('claude/a');
  await w.run('rm', ['-rf', '.git']);
  w.job.steps = 0;
  expect(await w.startLong('claude/a', ['--until', 'false'])).toContain('no restore points');
  expect((await untilState(w, 'needs-you')).reason).toContain('changed nothing');
  expect(sentBack(w.turns().at(-1))).toBe(3);
});

test('at its stop time a session wraps up and starts nothing more', async ({ w }) => {
  w.job.steps = 1000;
  await w.addAccount('claude/a');
  await w.addAccount('claude/b');
  await w.startLong('claude/a', ['--stop-at', '+15s']);
  expect((await untilState(w, 'stopped')).reason).toContain('stop time');
  await w.until('end of the agent', () => w.agents().length === 0);
  expect(countOf('wrap-up', w.turns().at(-1))).toBe(1);
  expect(w.turns('claude/b')).toEqual([]);
});

test("a workspace's rule holds at a limit", async ({ w }) => {
  w.configure(`[workspaces."${w.root}"]\naccounts = ["claude/work"]\n`);
  await w.addAccount('claude/work', { used: 99 });
  await w.addAccount('claude/home');
  await w.addAccount('codex/home');
  expect(await w.startLong('claude/work')).toMatch(/codex\/home +not allowed in this workspace/);
  await untilState(w, 'waiting');
  expect(new Set(w.turns().map(({ account }) => account))).toEqual(new Set(['claude/work']));
});
