/** What the end of a milestone or of a check means for its task. */
import { count } from '../text.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import { CANCELLED, finish } from './commands.ts';
import type { MilestoneEnd, MilestoneOutcome, TaskEffect, TaskWorld } from './protocol.ts';
import type { Milestone, Stop, Task } from './state.ts';

/** So many in a row suggest that the milestone itself takes the daemon or the machine down. */
const MOST_INTERRUPTIONS = 10;

const STOPS: Record<Stop, string> = {
  pause: 'the user paused it',
  cancel: 'the user cancelled it',
  quota: 'aiq stopped it short of paid usage or of the reserve',
  barred: 'its account may no longer be used here',
};

function fail(task: Task, { cause, detail }: Extract<MilestoneEnd, { kind: 'failed' }>, world: TaskWorld): void {
  task.spent++;
  // The CLIs have retried an outage themselves before they give up, so it gets real time to pass.
  const first = cause === 'server' || cause === 'throttle' ? 30 * SECOND : SECOND / 4;
  task.notBefore = world.now + backoff(task.failures++, first, 15 * MINUTE);
  if (task.failures < world.maxFailures) return;
  task.halt = {
    cause: 'failures',
    reason: `${count(task.failures, 'milestone')} failed in a row, the last because ${detail}.`,
  };
}

function takeIn(task: Task, run: Milestone, ending: MilestoneEnd, world: TaskWorld): [MilestoneOutcome, string] {
  task.interruptions = ending.kind === 'interrupted' ? task.interruptions + 1 : 0;
  switch (ending.kind) {
    case 'result': {
      const { result } = ending;
      Object.assign(task, { result, failures: 0, spent: task.spent + 1 });
      if (result.status === 'blocked') task.halt = { cause: 'blocked', reason: 'The agent has a question.' };
      else task.checkDue = task.until !== null;
      return [result.status, result.summary];
    }
    case 'stopped':
      return ['stopped', STOPS[run.stop ?? 'quota']];
    case 'interrupted':
      if (task.interruptions >= MOST_INTERRUPTIONS)
        task.halt = {
          cause: 'interruptions',
          reason: `The daemon went down during ${MOST_INTERRUPTIONS} milestones in a row.`,
        };
      return ['interrupted', 'it was interrupted when the daemon or the machine went down'];
    case 'failed': {
      const { cause, detail } = ending;
      // The account is at fault and has been set aside, so the task loses nothing by it.
      if (cause === 'limit' || cause === 'signed-out') return [cause === 'limit' ? 'limit' : 'failed', detail];
      if (cause === 'refused') {
        task.halt = { cause: 'failures', reason: `${detail}.` };
        return ['failed', detail];
      }
      // A conversation that cannot be resumed fails in many ways. A new one costs only a look at the checkpoint.
      if (cause !== 'malformed' && cause !== 'server' && cause !== 'throttle') task.conversation = null;
      if (cause !== 'history' || run.resumes === null) fail(task, ending, world);
      return ['failed', detail];
    }
  }
}

function holdToBudget(task: Task): void {
  if (task.checkDue || task.spent < task.maxMilestones) return;
  const failing = task.checkFailure === null ? '' : ', and the check still fails';
  const why = task.unfinished === null ? '' : ` The last gave no result: ${task.unfinished}.`;
  task.halt ??= {
    cause: 'budget',
    reason: `It has used its ${count(task.maxMilestones, 'milestone')}${failing}.${why}`,
  };
}

export function milestoneEnded(task: Task, run: Milestone, ending: MilestoneEnd, world: TaskWorld): TaskEffect[] {
  task.run = null;
  const [outcome, detail] = takeIn(task, run, ending, world);
  const result = ending.kind === 'result' ? ending.result : null;
  task.unfinished = result ? null : detail;
  const record: TaskEffect = { type: 'record', entry: { type: 'milestone-end', n: run.n, outcome, detail, result } };
  if (run.stop === 'cancel') return [record, ...finish(task, 'cancelled', CANCELLED, world.now)];
  if (result?.status === 'complete' && task.until === null)
    return [record, ...finish(task, 'done', 'The agent says that the goal is met.', world.now)];
  if (task.checkDue && run.stop !== 'pause') {
    // The workspace stays with the task, so that the check sees the tree as the milestone left it.
    task.run = { kind: 'check', stop: null };
    return [record, { type: 'check' }];
  }
  holdToBudget(task);
  return [record];
}

export function checkEnded(task: Task, verdict: { ok: boolean; output: string } | null, now: number): TaskEffect[] {
  const stop = task.run?.stop;
  task.run = null;
  if (stop === 'cancel') return finish(task, 'cancelled', CANCELLED, now);
  if (!verdict) return [];
  task.checkDue = false;
  task.checkFailure = verdict.ok ? null : verdict.output;
  const record: TaskEffect = { type: 'record', entry: { type: 'task-check', n: task.milestones, ...verdict } };
  if (!verdict.ok) {
    holdToBudget(task);
    return [record];
  }
  const early = task.result?.status === 'continue' ? ', though the agent had a next step in mind' : '';
  return [record, ...finish(task, 'done', `The check passes${early}.`, now)];
}
