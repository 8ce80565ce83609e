/** Changing a job while it runs, and taking it up again. */
import { setTimeout as sleep } from 'node:timers/promises';
import { LAST_WORDS, TASK } from '@aiq/rehearsal/agent';
import { describe, expect } from 'vitest';
import { BOTH, fileText, running, says, script } from './support/agent.ts';
import { exhaust, jobFinishes, untilState, untilSteps } from './support/checks.ts';
import { addTask, answerOn, resultOf, untilTask } from './support/queue.ts';
import { test } from './support/test.ts';

describe.for(BOTH)('on %s', (provider) => {
  const id = `${provider}/a`;

  test('a pause keeps the agent and spends nothing, and the check can be changed meanwhile', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(id);
    await w.startLong(id, ['--until', 'false']);
    await untilSteps(w, 1);
    await w.ok(['long', 'pause', '.']);
    const { pid } = await untilState(w, 'paused');
    await sleep(1000);
    const requests = w.turns().length;
    expect(await w.ok(['long', 'set', '.', '--until', 'pytset -q'])).toMatch(/cannot be run[\s\S]*pytset: not found/);
    expect(await w.ok(['long', 'set', '.', '--until', 'test -e steps.log', '--stop-at', '+2h'])).toMatch(
      /stops by [^\n]*\n$/,
    );
    expect(await w.ok(['long', 'say', '.', 'Mind the views.'])).toContain('after `aiq long resume`');
    await sleep(1500);
    expect(w.turns()).toHaveLength(requests);
    await w.ok(['long', 'resume', '--detach']);
    expect(await untilState(w, 'done')).toMatchObject({ pid });
    await jobFinishes(w);
    expect(['Mind the views.', 'test -e steps.log'].map((text) => says(w.turns().at(-1), text))).toEqual([true, true]);
  });

  test('`resume` brings a stopped job back whole, and a new task follows it', async ({ w }) => {
    w.job.steps = 3;
    await w.addAccount(id);
    await w.startLong(id, ['--until', 'touch .git/checked']);
    await untilSteps(w, 1);
    const session = await w.session();
    const refused = await w.aiq(['long', provider, '--detach', '--task', 'Something else.']);
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('aiq long say')]);
    await w.ok(['long', 'stop', '.']);
    expect(await w.json('long', 'list')).toEqual([]);
    expect(await w.json('long', 'list', '--all')).toMatchObject([{ id: session.id, state: 'stopped' }]);

    await w.ok(['long', 'resume', '--detach']);
    expect(await untilState(w, 'done')).toMatchObject({ id: session.id, conversation: session.conversation });
    const report = await w.json('long', 'report');
    expect(report).toMatchObject({ task: TASK, check: { ok: true }, accounts: [{ launches: 2 }] });

    await w.ok(['long', provider, '--detach', '--yolo', '--task', 'Now the changelog.']);
    await w.until('the new task', () => w.turns().at(-1).blocks.includes('Now the changelog.'));
    await untilState(w, 'done');
    expect(await w.json('long', 'report')).toMatchObject({ id: session.id, task: 'Now the changelog.', until: null });
  });

  test('`resume` brings the job back after its stop time, and after a stray Ctrl-C in Codex', async ({ w }) => {
    w.job.steps = 1000;
    await w.addAccount(id);
    await w.startLong(id, ['--until', 'test -e steps.log']);
    await untilSteps(w, 1);
    const session = await w.session();
    const endsWith = (words) => async () => (await w.json('long', 'report')).timeline.at(-1).summary === words;
    async function resume() {
      await w.ok(['long', 'resume', '--detach']);
      await untilSteps(w, w.steps().length + 2);
    }
    await w.ok(['long', 'set', '.', '--stop-at', '+3s']);
    await w.until('the stop time', endsWith('The stop time came.'), 60, 300);
    await resume();
    if (provider === 'codex') {
      const { tmux_socket: socket, pane } = await w.session();
      // The first one ends the turn, and the next the CLI.
      const press = () => w.run('tmux', ['-S', socket, 'send-keys', '-t', pane, 'C-c']);
      await w.until('the quit', () => press().then(endsWith('You quit the agent.')), 60, 500);
      await resume();
    }
    w.job.steps = 0;
    expect(await untilState(w, 'done')).toMatchObject({ id: session.id, conversation: session.conversation });
    const launches = provider === 'codex' ? 3 : 2;
    expect(await w.json('long', 'report')).toMatchObject({ task: TASK, check: { ok: true }, accounts: [{ launches }] });
    expect(await w.ok(['long', 'set', '.', '--until', 'sh chekc.sh'])).toMatch(/cannot be run[\s\S]*chekc.sh/);
  });
});

test('`drain` says when the move will come', async ({ w }) => {
  const drain = () => w.ok(['long', 'drain', '.']);
  await w.addAccount('claude/a');
  await w.ok(['long', 'claude', '--detach', '--yolo']);
  await untilState(w, 'idle');
  expect(await drain()).toContain('It moves now.');

  const build = { tool: { name: 'Bash', input: { command: 'sleep 600', run_in_background: true } } };
  script(w, build, { shell: 'touch waiting; until [ -e go ]; do sleep 0.2; done' });
  await w.ok(['long', 'say', '.', TASK]);
  await w.until('the command', () => fileText(w, 'waiting') === '');
  expect(await drain()).toMatch(/once the agent has wrapped up.*current step is over.*No other account has room/);

  exhaust(w, 'claude/a');
  await w.run('touch', ['go']);
  await w.until('the grace', async () => (await w.session()).reason?.includes('ends the wait'), 60, 300);
  expect(await drain()).toContain('It no longer waits for its commands.');
  await untilState(w, 'waiting');
  expect([running(w, 'sleep 600'), await drain()]).toEqual([false, expect.stringContaining('no agent to move')]);
});

test('a done session lets the queue have its workspace, and waits for it to go on', async ({ w }) => {
  w.job.steps = 0;
  await w.addAccount('claude/a');
  await w.startLong('claude/a');
  await untilState(w, 'done');
  script(w, { shell: 'until [ -e go ]; do sleep 0.2; done' }, answerOn('claude/a', resultOf('complete', 'Tidied.')));
  const task = await addTask(w, 'Tidy up.', '--tool', 'claude', '--yolo');
  await w.until('the milestone', () => running(w, 'sleep 0.2'));
  expect(await w.ok(['long', 'say', '.', 'One more thing.'])).toContain(`${task} has the workspace`);
  await sleep(1000);
  expect(w.turns().some((turn) => says(turn, 'One more thing.'))).toBe(false);
  await w.run('touch', ['go']);
  await untilTask(w, task, 'done');
  await w.until('the message', () => says(w.turns().at(-1), 'One more thing.'));
  expect(fileText(w, 'go')).toBe('');
});

test('the log tells a night across providers as one conversation', async ({ w }) => {
  w.job.steps = 1000;
  await w.addAccount('claude/a');
  await w.addAccount('codex/b');
  await w.startLong('claude/a');
  const followed = w.ok(['long', 'log', '--follow']);
  await untilSteps(w, 1);
  expect(await w.ok(['long', 'say', '.', 'Mind the views.'])).toContain('current step');
  exhaust(w, 'claude/a');
  await w.until('a step after the move', () => w.turns('codex/b')[1], 60);
  w.job.steps = 0;
  await untilState(w, 'done');
  const log = await w.ok(['long', 'log']);
  const story = [`you +${TASK}`, '> Bash: .*step-1', 'you +Mind the views', 'aiq +Moved from claude/a to codex/b'];
  expect(log).toMatch(new RegExp([...story, '> Bash: .*did-step', `agent +${LAST_WORDS}`, 'Done'].join('[^]*')));
  expect([log.split(TASK).length, log.includes('[aiq')]).toEqual([2, false]);
  expect(await followed).toContain(LAST_WORDS);
});
