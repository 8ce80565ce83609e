/** What a released aiq stored, and the agents that it started, go on under this one. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import { expect } from 'vitest';
import { running, says } from './support/agent.ts';
import { AIQ } from './support/checkout.ts';
import { untilState, untilSteps } from './support/checks.ts';
import { isRunning } from './support/everyday.ts';
import { addTask, outcomesOf, resultOf, untilTask } from './support/queue.ts';
import { buildRelease, hasCommit, RELEASES, useAiq } from './support/released.ts';
import { test } from './support/test.ts';

const TOOL = `case $(cat) in
  *"Run on"*) [ -e started ] || { : >started; exec sleep 597; } ;;
  *"Ask me"*) exec echo '${JSON.stringify(resultOf('blocked', 'Stuck.', 'Which one?'))}' ;;
esac
echo '${JSON.stringify(resultOf('complete', 'Done.'))}'`;

async function addTaskInEachState(w) {
  const ids = {};
  for (const goal of ['Finish', 'Cancel', 'Pause', 'Ask me', 'Wait for approval', 'Run on']) {
    const dir = join(w.root, `task ${goal}`);
    mkdirSync(dir);
    const id = await addTask(w, goal, '--tool', 'mine', '--dir', dir);
    await untilTask(w, id, 'needs-approval');
    if (goal !== 'Wait for approval')
      await w.ok(['queue', { Cancel: 'cancel', Pause: 'pause' }[goal] ?? 'approve', id]);
    ids[goal] = id;
  }
  await w.until('running tool', () => running(w, 'sleep 597'));
  ids.Queue = await addTask(w, 'Queue', '--tool', 'mine', '--dir', join(w.root, 'task Run on'));
  return ids;
}

test.skipIf(!hasCommit(RELEASES[1]))('a night that format 1 began ends under this version', async ({ w }) => {
  useAiq(w, buildRelease(w, RELEASES[1]));
  w.configure(`[tools.mine]\ncommand = ["sh", "${write(join(w.root, 'tool.sh'), TOOL)}"]\n`);
  const [done, held, working] = ['done', 'held', 'working'].map((name) => w.useWorkspace(name));
  await w.addAccount('codex/full', { used: 95 });
  await w.addAccount('claude/a');
  await w.ok(['account', 'use', 'claude/a']);
  const tasks = await addTaskInEachState(w);

  w.workspace = done;
  w.job.steps = 1;
  await w.startLong('claude/a', ['--until', 'true']);
  await untilState(w, 'done');
  w.workspace = held;
  w.job.steps = 1000;
  await w.startLong('codex/full', ['--providers', 'codex']);
  await untilState(w, 'waiting');
  const heldSteps = w.steps().length;
  w.workspace = working;
  await w.startLong('claude/a');
  await untilSteps(w, 2);

  const sessions = async () => (await w.json('long', 'list')).map(({ id, state, pid }) => ({ id, state, pid }));
  const before = {
    sessions: await sessions(),
    tasks: await w.json('queue', 'list'),
    daemon: await w.json('daemon', 'status'),
  };
  expect(before.sessions.map(({ state }) => state)).toEqual(['done', 'waiting', 'working']);
  expect(new Set(before.tasks.map(({ state }) => state)).size).toBe(7);

  // The old daemon is still running, and the first command only reads.
  useAiq(w, AIQ[1]);
  expect(await sessions()).toEqual(before.sessions);
  expect(isRunning(before.daemon.pid)).toBe(false);
  expect(await w.json('daemon', 'status')).toMatchObject({ running: true });
  expect(await w.ok(['account', 'use'])).toMatch(/claude\/a is pinned/);
  const untouched = (list) => list.filter(({ id }) => id !== tasks['Run on'] && id !== tasks.Queue);
  expect(untouched(await w.json('queue', 'list'))).toMatchObject(untouched(before.tasks));

  w.job.steps = w.steps().length + 3;
  await w.ok(['long', 'say', '.', 'Mind the indexes.']);
  await w.until('message', () => says(w.turns('claude/a').at(-1), 'Mind the indexes.'));
  await w.until('finished job', () => w.steps().length === w.job.steps);
  expect(w.steps()).toEqual(w.steps().map((_, index) => index + 1));
  await w.ok(['long', 'stop', '.']);

  w.workspace = held;
  w.job.steps = heldSteps + 2;
  w.ledger('codex/full').fiveHour.used = 0;
  await w.ok(['account', 'poll', 'codex/full']);
  await untilSteps(w, w.job.steps);
  expect((await w.session()).pid).toBe(before.sessions[1].pid);

  await w.ok(['queue', 'answer', tasks['Ask me'], 'The first.']);
  await untilTask(w, tasks['Run on'], 'needs-approval');
  await w.ok(['queue', 'approve', tasks['Run on']]);
  expect(outcomesOf(await untilTask(w, tasks['Run on'], 'done'))).toEqual([
    'tools/mine interrupted',
    'tools/mine complete',
  ]);
});
