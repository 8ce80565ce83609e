/** What the end of a milestone or of a check means for its task. */

import type { Findings, Inquiry } from '../job/check.ts';
import { afterFailedCheck, firstCheckOf, MOST_ROUNDS } from '../job/check.ts';
import { addCall, knowTree, TURN_END } from '../job/progress.ts';
import { afterReview, disputeWords } from '../job/review.ts';
import type { Ending } from '../job/rules.ts';
import { doneReason, nextStep, reviewFor } from '../job/rules.ts';
import { count } from '../text.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import { CANCELLED, finish, holdToBudget } from './commands.ts';
import type { MilestoneEnd, MilestoneOutcome, TaskEffect, TaskWorld } from './protocol.ts';
import type { Milestone, Stop, Task } from './state.ts';
import { denialWords } from './status.ts';

/** So many in a row suggest that the milestone itself takes the daemon or the machine down. */
const MOST_INTERRUPTIONS = 10;

const STOPS: Record<Stop, string> = {
  pause: 'the user paused it',
  cancel: 'the user cancelled it',
  quota: 'aiq stopped it short of paid usage or of the reserve',
  stuck: 'it was stuck',
  barred: 'its account may no longer be used here',
};

/** Milestones in a row that were denied something and changed nothing, after which another would fare no better. */
const MOST_DENIED = 2;

/** A result stands for the note. It comes last, so nothing can have voided it. */
const endingOf = ({ result, until, firstCheck, review, reviews }: Task, findings: Findings | null): Ending => ({
  status: result?.status ?? null,
  statusInDoubt: false,
  hasCheck: until !== null,
  findings,
  cut: false,
  awaits: false,
  userPresent: false,
  asked: true,
  firstCheck,
  reviews: review ? reviews : null,
});

export const inquiryFor = (task: Task): Inquiry => ({
  runsCheck: task.until !== null,
  passedOn: null,
  editsSince: null,
  // A batch finds them in the item's commit.
  wantsCautions: !task.item && task.milestones > 0 && task.result?.status === 'complete',
  isFirstLook: task.item !== null && task.milestones === 1 && task.denied.what.length === 0 && !task.review,
  review: task.milestones > 0 ? reviewFor(endingOf(task, null)) : null,
});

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
      addCall(task.progress, TURN_END);
      const wasDenied = task.denied.what.length > 0;
      if (result.status !== 'blocked') task.checkDue = wasDenied || nextStep(endingOf(task, null)) === 'inquire';
      else task.halt = { cause: 'blocked', reason: ['The agent has a question.', denialWords(task)].join(' ').trim() };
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

export function milestoneEnded(task: Task, run: Milestone, ending: MilestoneEnd, world: TaskWorld): TaskEffect[] {
  task.run = null;
  // It has been told, unless that is why it was stopped.
  if (run.stop !== 'stuck' && ending.kind === 'result') task.stuck = null;
  const [outcome, detail] = takeIn(task, run, ending, world);
  const result = ending.kind === 'result' ? ending.result : null;
  task.unfinished = result ? null : detail;
  const record: TaskEffect = { type: 'record', entry: { type: 'milestone-end', n: run.n, outcome, detail, result } };
  if (run.stop === 'cancel') return [record, ...finish(task, 'cancelled', CANCELLED, world.now)];
  if (task.checkDue && run.stop !== 'pause') {
    // The workspace stays with the task, so that the check sees the tree as the milestone left it.
    task.run = { kind: 'check', stop: null };
    return [record, { type: 'check' }];
  }
  holdToBudget(task);
  return [record];
}

function haltIfFutile(task: Task, findings: Findings): void {
  const { denied, result } = task;
  const inVain = findings.before !== null && findings.before === (denied.tree ?? findings.before);
  const milestones = denied.what.length > 0 && inVain ? denied.milestones + 1 : 0;
  task.denied = { ...denied, tree: findings.after, milestones };
  if (findings.check?.ok === false) task.unchanged = afterFailedCheck(task.unchanged, findings, result?.status ?? null);
  if (milestones >= MOST_DENIED)
    task.halt ??= { cause: 'denied', reason: `Its milestones get nowhere. ${denialWords(task)}` };
  if (task.unchanged.rounds >= MOST_ROUNDS)
    task.halt ??= {
      cause: 'check',
      reason: `The check still fails after ${MOST_ROUNDS} milestones that changed nothing.`,
    };
}

export function checkEnded(task: Task, findings: Findings | null, now: number): TaskEffect[] {
  const stop = task.run?.stop;
  task.run = null;
  if (stop === 'cancel') return finish(task, 'cancelled', CANCELLED, now);
  if (!findings) return [];
  const { check, before, after } = findings;
  task.checkDue = false;
  if (task.milestones === 0 || before !== after) knowTree(task.progress, after);
  if (task.milestones === 0) {
    task.firstCheck = check && firstCheckOf(check);
    return [];
  }
  task.checkFailure = check && !check.ok ? check.output : null;
  const records: TaskEffect[] = check
    ? [{ type: 'record', entry: { type: 'task-check', n: task.milestones, ok: check.ok, output: check.output } }]
    : [];
  const ending = endingOf(task, findings);
  const [next, review = null] = [nextStep(ending), findings.review];
  if (review) records.push({ type: 'record', entry: { type: 'task-review', n: task.milestones, ...review } });
  task.reviews = afterReview(task.reviews, review);
  if (next === 'done') return [...records, ...finish(task, 'done', doneReason(ending), now)];
  if (next === 'disputed')
    task.halt ??= { cause: 'review', reason: `${disputeWords(review)} Open:\n${task.reviews.open}\n` };
  haltIfFutile(task, findings);
  holdToBudget(task);
  return records;
}
