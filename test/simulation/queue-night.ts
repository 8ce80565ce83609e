/**
 * A night of the queue in simulated time. It plays the daemon, the vendors and a restless user around the real task
 * machine, and keeps its own books on what really runs, what was approved and what was paid for.
 */

import assert from 'node:assert/strict';
import { isUserError } from '@aiq/core/errors';
import { NO_INTENT } from '@aiq/core/intent';
import { DEFAULT_POLICY } from '@aiq/core/policy';
import { newTally } from '@aiq/core/spending/tally';
import { judgeSpending } from '@aiq/core/spending/verdict';
import { plainNeed } from '@aiq/core/standing';
import { createLines } from '@aiq/core/task/lines';
import type {
  Candidate,
  MilestoneEnd,
  TaskCommand,
  TaskEffect,
  TaskEvent,
  TaskWorld,
  Vetting,
} from '@aiq/core/task/protocol';
import { type MilestoneResult, newTask, type Task } from '@aiq/core/task/state';
import { taskStatus } from '@aiq/core/task/status';
import { stepTask } from '@aiq/core/task/step';
import { HOUR, MINUTE, SECOND } from '@aiq/core/time';
import { seeded } from './random.ts';

/** `plan` has quota only, `billing` has paid usage behind its quota, and `blind` reports nothing and always costs. */
const ACCOUNTS = [
  ['plan', 'a'],
  ['plan', 'b'],
  ['billing', 'c'],
  ['blind', 'd'],
] as const;
const TOOLS = [['plan'], ['plan', 'billing'], ['billing'], ['blind'], ['blind', 'plan'], ['plan', 'billing', 'blind']];
const WORKSPACES = ['/one', '/two', '/three'];
/** Only this account may see the last workspace. */
const RULE = { workspace: '/three', allowed: ['plan/a'] };
const TURNS = 70;

interface Job {
  task: Task;
  vetted: Record<string, Vetting>;
  vetting: string[] | null;
  /** What really runs. An orphan's daemon has died. */
  process: { account: string | null; stopped: boolean; orphan: boolean; mayPay: boolean } | null;
  /** The approval that the user gave and that nothing has voided. */
  grant: { account: string; fingerprint: string; cost: string } | null;
  checkPassed: boolean;
  saidComplete: boolean;
  /** A looping agent's tree never changes. `wasted` is what it has spent since the user last acted. */
  loops: boolean;
  changes: number;
  wasted: number;
  surveyDue: boolean;
}

/** Plays the night of `seed`, and adds what came up in it to `seen`. Throws with the seed and the trace. */
export function simulate(seed: number, seen: Set<string>, step = stepTask): void {
  const { chance, pick } = seeded(seed);
  const trace: string[] = [];
  const jobs: Job[] = [];
  const locks = new Map<string, string>();
  const lines = createLines(({ tools, workspace }) => `${tools} ${workspace === RULE.workspace}`);
  const cap = pick([1, 2]);
  const approveEveryRun = chance(0.1);
  let now = 1_000 * HOUR;
  let queuePaused = false;

  const vendors = ACCOUNTS.map(([provider, name]) => {
    const account: Candidate = {
      ...{ id: `${provider}/${name}`, provider, name, enabled: true, login: 'ok', windows: [], canBill: null },
      ...{ tiers: null, bench: null, reservePct: name === 'b' ? 20 : 0, fingerprint: 'first' },
      ...{ billingAt: 0, quota: provider === 'blind' ? 'untold' : 'plan', paidModels: [], extraUsage: false },
      leases: { session: 0, interactive: 0, worker: 0 },
    };
    return { account, used: pick([0, 50, 76, 88, 97]), resetsAt: now + 2 * HOUR };
  });
  type Vendor = (typeof vendors)[number];
  const vendorOf = (id: string) => vendors.find(({ account }) => account.id === id) as Vendor;
  const workersOn = (id: string) => jobs.filter(({ process }) => process?.account === id).length;

  function read({ account, used, resetsAt }: Vendor): void {
    if (account.provider === 'blind') return;
    account.windows = [{ key: 'five_hour', span: 'short', scope: 'all', usedPct: used, resetsAt, observedAt: now }];
    Object.assign(account, { canBill: account.provider === 'billing', billingAt: now });
  }

  const worldOf = ({ task, vetted }: Job): TaskWorld => ({
    ...{
      now,
      policy: DEFAULT_POLICY,
      maxFailures: 3,
      approveEveryRun,
      queuePaused,
      vetted,
      workspaceExists: true,
      grants: [],
    },
    rules: { cap, weeklyReservePct: 5 },
    accounts: vendors
      .filter(({ account }) => task.tools.includes(account.provider))
      .map(({ account }) => ({ ...account, leases: { ...account.leases, worker: workersOn(account.id) } })),
    allowed: task.workspace === RULE.workspace ? RULE.allowed : null,
    occupant: [locks.get(task.workspace) ?? task.id].find((owner) => owner !== task.id) ?? null,
  });

  function started(job: Job): void {
    const { task, grant } = job;
    assert(task.run?.kind === 'milestone');
    const { account } = vendorOf(task.run.account);
    const fresh = account.windows.some(({ observedAt }) => now - observedAt <= DEFAULT_POLICY.staleAfterMs);
    if (account.provider !== 'plan' || !fresh || approveEveryRun) {
      assert(grant, 'a run started without an approval, or on one that was spent or void');
      assert.deepEqual([grant.account, grant.fingerprint], [account.id, account.fingerprint], 'approved elsewhere');
      seen.add(`approved ${grant.cost}`);
    }
    assert(task.tools.includes(account.provider), 'a run on a tool that the task does not name');
    assert(task.workspace !== RULE.workspace || RULE.allowed.includes(account.id), 'a run against the rule');
    assert(workersOn(account.id) < cap, 'a run over the cap');
    assert(!queuePaused && !task.paused, 'a run while paused');
    assert(task.spent < task.maxMilestones, 'a run over the budget');
    job.process = { account: account.id, stopped: false, orphan: false, mayPay: grant?.cost === 'overflow' };
    Object.assign(job, { grant: null, vetted: {}, checkPassed: false, saidComplete: false });
  }

  function send(job: Job, event: TaskEvent, view = (world: TaskWorld) => world): TaskEffect[] {
    const { task, effects } = step(job.task, event, view(worldOf(job)));
    if (event.type !== 'tick' || effects.length > 0)
      trace.push(
        `${task.id} ${JSON.stringify(event)} -> ${effects.map(({ type }) => type)} ${task.run ? task.seat?.account : ''}`,
      );
    job.task = task;
    lines.update(task);
    for (const effect of effects) {
      if (effect.type === 'start' || effect.type === 'check') {
        const busy = jobs.some((other) => other.process && other.task.workspace === task.workspace);
        assert(!busy && locks.get(task.workspace) !== 'session', 'a second agent in a workspace');
      }
      if (effect.type === 'start') started(job);
      else if (effect.type === 'check') job.process = { account: null, stopped: false, orphan: false, mayPay: false };
      else if (effect.type === 'stop' && job.process) job.process.stopped = true;
      else if (effect.type === 'survey') job.surveyDue = true;
      else if (effect.type === 'record' && effect.entry.type === 'task-stuck') {
        assert(job.loops, 'an honest agent was taken for stuck');
        seen.add(`stuck ${effect.entry.remedy}`);
      } else if (effect.type === 'vet') job.vetting ??= effect.accounts;
      else if (effect.type === 'notify') seen.add(`notify ${effect.event}`);
      else if (effect.type === 'record' && effect.entry.type === 'milestone-end') seen.add(effect.entry.outcome);
      else if (effect.type === 'finish' && task.end?.kind === 'done')
        assert(job.saidComplete && (task.until === null || job.checkPassed), 'done without the word or the check');
    }
    if (task.run) locks.set(task.workspace, task.id);
    else if (locks.get(task.workspace) === task.id) locks.delete(task.workspace);
    assert.equal(task.run !== null, job.process !== null, 'the task and the process table disagree');
    if (task.halt) seen.add(`halt ${task.halt.cause}`);
    return effects;
  }

  function pass(): void {
    lines.pass((id, event, view) => {
      const job = jobs[Number(id)] as Job;
      const effects = send(job, event, view);
      return { task: job.task, effects };
    });
    if (queuePaused || approveEveryRun || jobs.some(({ vetting }) => vetting)) return;
    const { account, used } = vendorOf('plan/a');
    const isIdle = workersOn(account.id) === 0 && used < 80 && (account.bench?.until ?? 0) <= now;
    const isKnown = account.windows.some((w) => w.usedPct === used && now - w.observedAt < MINUTE);
    for (const { task } of jobs) {
      const mayRun = !task.end && !task.run && !task.paused && !task.halt && task.notBefore <= now;
      const hasRoom =
        isIdle &&
        isKnown &&
        account.billingAt >= task.createdAt &&
        task.tools.includes('plan') &&
        !locks.has(task.workspace);
      assert(!(mayRun && hasRoom), `task ${task.id} could run and is kept waiting`);
    }
  }

  function vetted(job: Job, pollsWork: boolean): void {
    for (const id of job.vetting ?? []) {
      if (pollsWork) read(vendorOf(id));
      job.vetted[id] = { at: now, billing: null, tier: null, fault: null };
    }
    job.vetting = null;
    // The guard of a run also sees the readings that others bring.
    if (pollsWork) for (const each of jobs) guard(each);
  }

  function guard(job: Job): void {
    const { process } = job;
    if (!process?.account || process.stopped || process.orphan) return;
    const { account } = vendorOf(process.account);
    const load = plainNeed([account.provider], { blindApproved: true, holding: account.id });
    const leases = { ...account.leases, worker: workersOn(account.id) };
    const approved = { ...account, leases, extraUsage: process.mayPay };
    const spender = { load, tally: newTally(), asking: 1, waitedMs: Infinity };
    if (judgeSpending(approved, spender, DEFAULT_POLICY, now).kind === 'stop') send(job, { type: 'guarded' });
  }

  function end(job: Job, ending: MilestoneEnd): void {
    job.process = null;
    job.saidComplete = ending.kind === 'result' && ending.result.status === 'complete';
    send(job, { type: 'ended', ending });
  }

  const result = (status: MilestoneResult['status']): MilestoneEnd => ({
    kind: 'result',
    result: { status, summary: 'A step.', tests: '', next_step: '', question: status === 'blocked' ? 'Which?' : '' },
  });

  /** One model request, or the end of the process. A `calm` agent finishes its task. */
  function advance(job: Job, calm: boolean): void {
    const { process } = job;
    if (!process) return;
    if (process.account === null) {
      const [ok, tree] = [calm || chance(0.4), String(job.changes)];
      const check = job.task.until === null ? null : { ok, exitCode: ok ? 0 : 1, timedOut: false, output: 'output' };
      const cut = process.stopped || process.orphan;
      Object.assign(job, { process: null, checkPassed: ok && !cut });
      send(job, {
        type: 'checked',
        findings: cut ? null : { before: tree, after: tree, check, edited: false, cautions: [] },
      });
      return;
    }
    const vendor = vendorOf(process.account);
    const { account } = vendor;
    if (process.orphan) end(job, { kind: 'interrupted' });
    else if (process.stopped && chance(0.9)) end(job, { kind: 'stopped' });
    else if (vendor.used >= 100 && account.provider === 'plan') {
      account.bench = { since: now, until: vendor.resetsAt, scope: 'all', strikes: 0 };
      end(job, { kind: 'failed', cause: 'limit', detail: 'limit' });
    } else if (calm) end(job, result('complete'));
    else if (chance(job.loops ? 0.9 : 0.6) && !process.stopped) {
      const isPaid = account.provider === 'billing' && vendor.used >= 100;
      assert(!isPaid || process.mayPay, 'a paid request that nobody approved');
      // With no reading at all, the user has approved a run on unknown quota.
      const isKept = account.reservePct > 0 && account.windows.length > 0;
      assert(!isKept || vendor.used < 100 - account.reservePct, 'a request in the reserve');
      if (isPaid) seen.add('paid');
      vendor.used = Math.min(100, vendor.used + 1);
      read(vendor);
      send(job, { type: 'conversation', id: 'talk' });
      if (!job.loops) job.changes++;
      else assert(++job.wasted <= 25, 'a loop that costs over 25 points');
      send(job, { type: 'worked', calls: [{ key: String(job.changes), words: 'make' }], denied: [], points: 1 });
      if (job.surveyDue)
        send(Object.assign(job, { surveyDue: false }), { type: 'surveyed', tree: String(job.changes) });
      for (const each of jobs) guard(each);
    } else if (chance(0.3))
      end(job, { kind: 'failed', cause: pick(['malformed', 'server', 'history', 'overrun']), detail: 'x' });
    else end(job, result(pick(['continue', 'continue', 'continue', 'complete', 'blocked'])));
  }

  function order(job: Job, command: TaskCommand): void {
    const { proposal } = job.task;
    try {
      send(job, command);
    } catch (error) {
      if (isUserError(error)) return;
      throw error;
    }
    if (command.type === 'approve') {
      assert.equal(command.run, proposal?.number, 'an approval of a run that the user did not see');
      job.grant = proposal;
    } else if (command.type !== 'resume') job.grant = null;
    if (command.type === 'retry' || command.type === 'answer') job.wasted = 0;
  }

  function add(): void {
    const start = { id: `${jobs.length}`, workspace: pick(WORKSPACES), tools: pick(TOOLS), priority: pick([0, 0, 5]) };
    const task = newTask(
      { ...start, ordered: true, until: pick([null, 'test']), intent: NO_INTENT, maxMilestones: pick([2, 9]) },
      now,
    );
    const habits = { loops: chance(0.2), changes: 0, wasted: 0, surveyDue: false };
    jobs.push({
      task,
      vetted: {},
      vetting: null,
      process: null,
      grant: null,
      checkPassed: false,
      saidComplete: false,
      ...habits,
    });
    lines.update(task);
  }

  function elapse(ms: number): void {
    now += ms;
    for (const vendor of vendors)
      if (vendor.resetsAt <= now) Object.assign(vendor, { used: 0, resetsAt: now + 5 * HOUR });
  }

  function disturb(job: Job): void {
    const workspace = pick(WORKSPACES);
    pick([
      () => jobs.length < 6 && add(),
      () => order(job, { type: 'approve', run: job.task.proposals - pick([0, 1]) }),
      () => order(job, { type: pick(['decline', 'resume', 'resume', 'retry', 'retry', 'cancel'] as const) }),
      () => order(job, chance(0.5) ? { type: 'answer', text: 'This.' } : { type: 'pause', finish: chance(0.5) }),
      () => elapse(pick([MINUTE, 20 * MINUTE, HOUR])),
      () => Object.assign(pick(vendors).account, { fingerprint: `login ${now}` }),
      () =>
        locks.get(workspace) === 'session'
          ? locks.delete(workspace)
          : locks.has(workspace) || locks.set(workspace, 'session'),
      () => {
        queuePaused = chance(0.3);
        if (queuePaused) for (const each of jobs) send(each, { type: 'yield' });
      },
      () => {
        trace.push('the daemon dies');
        for (const each of jobs)
          Object.assign(each, {
            vetted: {},
            vetting: null,
            process: each.process && { ...each.process, orphan: true },
          });
      },
    ])();
  }

  /** The user clears every obstacle, and then no task may be left over. */
  function morning(): void {
    queuePaused = false;
    for (const [workspace, owner] of locks) if (owner === 'session') locks.delete(workspace);
    const isHopeless = ({ workspace, tools }: Task) => workspace === RULE.workspace && !tools.includes('plan');
    const left = () => jobs.filter(({ task }) => !task.end && !isHopeless(task));
    elapse(6 * HOUR);
    for (let round = 0; left().length > 0; round++) {
      assert(round < 60, `lost: ${left().map(({ task }) => `${task.id} ${JSON.stringify(taskStatus(task, now))}`)}`);
      for (const job of jobs) if (isHopeless(job.task)) advance(job, true);
      for (const job of left()) {
        vetted(job, true);
        advance(job, true);
        const { state } = taskStatus(job.task, now);
        if (state === 'paused') order(job, { type: 'resume' });
        else if (job.task.halt) order(job, { type: 'retry' });
        else if (state === 'needs-approval') order(job, { type: 'approve', run: job.task.proposals });
        else if (job.task.notBefore > now) elapse(job.task.notBefore - now);
      }
      pass();
    }
  }

  try {
    for (let count = 0; count < 3; count++) add();
    for (let turn = 0; turn < TURNS; turn++) {
      elapse(SECOND);
      const busy = jobs.filter(({ process, vetting, task }) => process || vetting || task.proposal?.approved === false);
      const job = pick(busy.length > 0 && chance(0.8) ? busy : jobs);
      if (job.vetting) vetted(job, chance(0.9));
      else if (job.process && chance(0.85)) advance(job, false);
      else if (job.task.proposal && chance(0.6)) order(job, { type: 'approve', run: job.task.proposal.number });
      else disturb(job);
      pass();
    }
    morning();
  } catch (error) {
    throw new Error(`seed ${seed}: ${(error as Error).message}\n${trace.join('\n')}`, { cause: error });
  }
}
