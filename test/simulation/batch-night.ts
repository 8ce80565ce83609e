/**
 * A batch in simulated time. It plays the daemon, git, the vendors and the user around the real batch and task
 * machines, and keeps its own books on what is in each commit and each worktree.
 */

import assert from 'node:assert/strict';
import { taskForItem } from '@aiq/core/batch/item-task';
import type { Applied, BatchAction, BatchEffect, BatchEvent, BatchOutcome } from '@aiq/core/batch/protocol';
import { isHeld, newBatch } from '@aiq/core/batch/state';
import { batchStatus } from '@aiq/core/batch/status';
import { stepBatch } from '@aiq/core/batch/step';
import { isUserError } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import { DEFAULT_POLICY } from '@aiq/core/policy';
import type { Candidate, MilestoneEnd, TaskEvent, TaskWorld } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { stepTask } from '@aiq/core/task/step';
import { HOUR, SECOND } from '@aiq/core/time';
import { seeded } from './random.ts';

/** One item's changes. Two that touch the `shared` file conflict, and one that `breaks` fails `keep`. */
interface Work {
  n: number;
  shared: boolean;
  breaks: boolean;
}

type Habit = 'plain' | 'idle' | 'shared' | 'breaks-once' | 'breaks' | 'asks';

const BUDGET = 3;
const MOST_TURNS = 20_000;

/** Plays the batch of `seed`, and adds what came up in it to `seen`. Throws with the seed and the trace. */
export function simulateBatch(seed: number, seen: Set<string>, step = stepBatch): void {
  const { chance, int, pick } = seeded(seed);
  const trace: string[] = [];
  let now = 1000 * HOUR;
  const [total, isPlan, hopeless] = [int(1, 24), chance(0.25), chance(0.08)];
  const habits: Habit[] = Array.from({ length: total + 1 }, () =>
    hopeless
      ? 'asks'
      : pick<Habit>(['plain', 'plain', 'plain', 'plain', 'idle', 'shared', 'shared', 'breaks-once', 'breaks', 'asks']),
  );
  const task = {
    tools: ['p'],
    ordered: false,
    priority: 0,
    until: null,
    review: false,
    intent: NO_INTENT,
    maxMilestones: BUDGET,
  };
  const start = { id: 'b', workspace: '/w', branch: 'b', base: '0', total, isPlan, setup: null, task };
  let batch = newBatch({ ...start, jobs: isPlan ? 1 : int(1, 6), keep: chance(0.8) ? 'keep' : null }, now);

  const accounts = ['a', 'b'].map(
    (name): Candidate => ({
      ...{ id: `p/${name}`, provider: 'p', name, enabled: true, login: 'ok', windows: [], canBill: seed % 5 === 0 },
      ...{ tiers: null, bench: null, reservePct: 0, fingerprint: '', billingAt: 0, quota: 'plan', paidModels: [] },
      ...{ extraUsage: false, leases: { session: 0, interactive: 0, worker: 0 } },
    }),
  );
  const tasks = new Map<number, Task>();
  const fates = new Map<number, string>();
  /** Each commit with all the work that it holds. */
  const commits = new Map<string, Work[]>([['0', []]]);
  const passed = new Set(['0']);
  const refs = new Map<number, Work>();
  /** `isCopy` stands for saved work that no agent has touched since. */
  const trees = new Map<string, { n: number; work: Work | null; isCopy?: boolean }>();
  const outbox: BatchAction[] = [];
  const approved = new Set<string>();
  let [branch, notices, calm] = ['0', [] as string[], false];

  const workIn = (commit: string) => commits.get(commit) ?? assert.fail(`no commit ${commit}`);
  const commitOf = (work: Work[]) => [...commits.set(`${commits.size}`, work).keys()].at(-1) ?? '';

  function worldOf(): TaskWorld {
    const window = {
      key: 'five_hour',
      span: 'short',
      scope: 'all',
      usedPct: 10,
      resetsAt: now + HOUR,
      observedAt: now,
    } as const;
    const runsOn = (id: string) =>
      [...tasks.values()].filter(({ run }) => run?.kind === 'milestone' && run.account === id).length;
    const vetting = { at: now, billing: null, tier: null, fault: null };
    return {
      ...{ now, policy: DEFAULT_POLICY, maxFailures: 2, approveEveryRun: false, allowed: null, occupant: null },
      ...{
        workspaceExists: true,
        rules: { cap: 2, weeklyReservePct: 5 },
        queuePaused: isHeld(batch),
        grants: batch.grants,
      },
      accounts: accounts.map((each) => ({
        ...each,
        windows: [window],
        billingAt: now,
        leases: { ...each.leases, worker: runsOn(each.id) },
      })),
      vetted: { 'p/a': vetting, 'p/b': vetting },
    };
  }

  function tell(n: number, event: TaskEvent): void {
    const stepped = stepTask(tasks.get(n) as Task, event, worldOf());
    tasks.set(n, stepped.task);
    if (!stepped.effects.some(({ type }) => type === 'start')) return;
    const { seat, workspace } = stepped.task;
    assert.equal(trees.get(workspace)?.n, n, "an agent in another item's worktree");
    assert(!isHeld(batch), 'an agent started in a pause');
    assert(seed % 5 !== 0 || approved.has(seat?.account ?? ''), 'a run that nobody approved');
    const earlier = Array.from({ length: isPlan ? n - 1 : 0 }, (_, index) => fates.get(index + 1));
    assert(
      earlier.every((fate) => fate === 'landed' || fate === 'unchanged'),
      'a step of a plan out of its turn',
    );
  }

  function write(effect: BatchEffect): void {
    if (effect.type === 'begin') {
      const begun = taskForItem(batch, effect, `/slot${effect.slot}`, tasks.get(effect.n), []);
      const cause = effect.setback?.cause;
      assert(
        cause !== 'conflict' || (begun.spent < (tasks.get(effect.n)?.spent ?? 0) && !begun.halt),
        'a conflict cost budget',
      );
      seen.add(`back for ${cause}`);
      tasks.set(effect.n, begun);
    } else if (effect.type === 'dismiss')
      Object.assign(tasks.get(effect.n) ?? {}, { end: { kind: 'cancelled', at: now, reason: '' } });
    else if (effect.type === 'settle') {
      assert(!['landed', 'unchanged'].includes(fates.get(effect.n) ?? ''), 'an item was settled twice');
      assert(effect.state !== 'parked' || effect.reason, 'parked with no reason');
      fates.set(effect.n, effect.state);
      seen.add(effect.state);
    } else if (effect.type === 'order') tell(effect.n, effect.event);
    else if (effect.type === 'notify') {
      assert(!notices.includes(`${effect.message} ${effect.account}`), 'the same news twice');
      notices.push(`${effect.message} ${effect.account}`);
      seen.add(`notify ${effect.event}`);
    } else if (effect.type !== 'answer') outbox.push(effect);
  }

  function send(event: BatchEvent): void {
    const stepped = step(batch, event, {
      now,
      queuePaused: false,
      taskOf: (n) => tasks.get(n),
      hasWorktree: () => true,
    });
    if (event.type !== 'tick' || stepped.effects.length > 0)
      trace.push(`${JSON.stringify(event)} -> ${JSON.stringify(stepped.effects)}`);
    batch = JSON.parse(JSON.stringify(stepped.batch));
    for (const effect of stepped.effects) write(effect);
  }

  function land({ onto, commits: given }: Extract<BatchAction, { type: 'land' }>): BatchOutcome {
    let tip = onto;
    const applied = given.map(({ commit, base }): Applied => {
      const own = workIn(commit).at(-1) as Work;
      if (
        own.shared &&
        workIn(tip)
          .slice(workIn(base).length)
          .some(({ shared }) => shared)
      )
        return 'conflict';
      tip = commitOf([...workIn(tip), own]);
      return { commit: tip };
    });
    const ok = batch.keep === null || !workIn(tip).some(({ breaks }) => breaks);
    if (ok) passed.add(tip);
    else if (given.length > 2) seen.add('bisect');
    return {
      type: 'tried',
      applied,
      keep: batch.keep && tip !== onto ? { ok, exitCode: 1, timedOut: false, output: '' } : null,
    };
  }

  function dropTree(path: string): void {
    const { n = 0, work, isCopy } = trees.get(path) ?? {};
    assert(!work || isCopy || refs.get(n) === work || workIn(branch).includes(work), 'work was deleted');
    trees.delete(path);
  }

  function perform(action: BatchAction): BatchOutcome {
    if (action.type === 'start') return { type: 'started', firstCheck: null };
    if (action.type === 'land') return land(action);
    if (action.type === 'prepare') {
      dropTree(`/slot${action.slot}`);
      trees.set(`/slot${action.slot}`, {
        n: action.n,
        work: (action.again && refs.get(action.n)) || null,
        isCopy: true,
      });
      return { type: 'prepared', slot: action.slot, conflicts: [] };
    }
    if (action.type === 'collect') {
      const tree = trees.get(`/slot${action.slot}`);
      assert(tree?.n === action.n && !tasks.get(action.n)?.run, 'the wrong work was collected');
      if (tree.work) refs.set(action.n, tree.work);
      const commit = tree.work && commitOf([...workIn(action.base), tree.work]);
      return { type: 'collected', slot: action.slot, commit, markers: false, cautions: [] };
    }
    if (action.type === 'publish') {
      assert(passed.has(action.to), 'the branch moved to a commit on which keep did not pass');
      assert.deepEqual(workIn(action.to).slice(0, workIn(branch).length), workIn(branch), 'the branch lost work');
      branch = action.to;
      for (const n of action.spent)
        assert(
          workIn(branch).some((work) => work.n === n),
          'work was deleted',
        );
      return { type: 'published', tip: branch, problem: null };
    }
    for (const path of [...trees.keys()]) dropTree(path);
    return { type: 'cleaned' };
  }

  function act(): void {
    const action = pick(outbox);
    // Landing is slow, so that items gather.
    if (action.type === 'land' && chance(0.85)) return;
    const fails = !calm && chance(0.01);
    const outcome: BatchOutcome = fails
      ? { type: 'failed', slot: 'slot' in action ? action.slot : null, problem: 'git failed.' }
      : perform(action);
    if (!calm && chance(0.05)) {
      crash();
      return;
    }
    outbox.splice(outbox.indexOf(action), 1);
    if (outcome.type === 'collected') trees.delete(`/slot${outcome.slot}`);
    send(outcome);
  }

  function endingOf(n: number, { run, workspace, item }: Task): MilestoneEnd {
    const habit = habits[n];
    if (run?.stop) return { kind: 'stopped' };
    const breaks = !calm && (habit === 'breaks' || (habit === 'breaks-once' && !item?.returned));
    if (habit !== 'idle') trees.set(workspace, { n, work: { n, shared: habit === 'shared', breaks } });
    if (!calm && run?.kind === 'milestone' && chance(0.1)) {
      const account = accounts.find(({ id }) => id === run.account) as Candidate;
      account.bench = { since: now, until: now + 60 * SECOND, scope: 'all', strikes: 0 };
      return { kind: 'failed', cause: 'limit', detail: 'limit' };
    }
    if (!calm && chance(0.05)) return { kind: 'failed', cause: 'malformed', detail: 'x' };
    const status = habit === 'asks' && !calm ? 'blocked' : 'complete';
    return { kind: 'result', result: { status, summary: 'Done.', tests: '', next_step: '', question: 'Which?' } };
  }

  function advance([n, running]: [number, Task]): void {
    const findings = { before: `${now}`, after: `${now}`, check: null, edited: false, cautions: [] };
    tell(
      n,
      running.run?.kind === 'check' ? { type: 'checked', findings } : { type: 'ended', ending: endingOf(n, running) },
    );
  }

  function crash(): void {
    trace.push('the daemon dies');
    seen.add('crash');
    for (const [n, { run }] of tasks)
      if (run)
        tell(
          n,
          run.kind === 'check'
            ? { type: 'checked', findings: null }
            : { type: 'ended', ending: { kind: 'interrupted' } },
        );
  }

  function order(command: BatchEvent): void {
    if (command.type === 'retry' || command.type === 'answer') notices = [];
    try {
      send(command);
    } catch (error) {
      if (!isUserError(error)) throw error;
    }
  }

  /** Whatever needs the user is mended, and from then on every agent does well. */
  function attend(): void {
    const { state, reason } = batchStatus(batch);
    if (batch.asked && state === 'needs-approval') {
      assert(!approved.has(batch.asked.account), 'a second approval for one account');
      approved.add(batch.asked.account);
      order({ type: 'approve', run: batch.asked.run });
    } else if (state === 'paused') order({ type: 'resume' });
    else if (state === 'needs-you' || state === 'cancelled') {
      if (/goal is probably at fault/.test(reason ?? '')) seen.add('goal in doubt');
      assert(!hopeless || calm || batch.parked.length <= 5 + 2 * batch.jobs, 'a hopeless goal went on');
      calm ||= batch.halt === null;
      order({ type: 'retry', item: null });
    }
  }

  try {
    for (let turn = 0; batch.end?.kind !== 'done'; turn++) {
      assert(turn < MOST_TURNS, `lost: ${JSON.stringify(batchStatus(batch))}`);
      now += SECOND;
      const running = [...tasks].filter(([, { run }]) => run);
      if (outbox.length > 0 && chance(0.6)) act();
      else if (running.length > 0) advance(pick(running));
      if (!calm && !hopeless && chance(0.01))
        order(
          pick<BatchEvent>([
            { type: 'pause', finish: chance(0.5) },
            { type: 'cancel' },
            { type: 'answer', text: 'This.', item: int(1, total) },
          ]),
        );
      if (chance(0.2)) attend();
      for (const [n, { end }] of tasks) if (!end) tell(n, { type: 'tick' });
      send({ type: 'tick' });
    }
    const expected = habits.flatMap((habit, n) => (n > 0 && habit !== 'idle' ? n : []));
    assert.deepEqual(
      workIn(branch)
        .map(({ n }) => n)
        .sort((a, b) => a - b),
      expected,
      'an item did not land exactly once',
    );
    assert.deepEqual([batch.landed + batch.unchanged, trees.size], [total, 0]);
  } catch (error) {
    throw new Error(`seed ${seed}: ${(error as Error).message}\n${trace.slice(-40).join('\n')}`, { cause: error });
  }
}
