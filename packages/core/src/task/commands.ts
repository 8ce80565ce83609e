/** What the user can do to a task. */

import { UserError } from '../errors.ts';
import { NO_ROUNDS } from '../job/check.ts';
import { newProgress } from '../job/progress.ts';
import { count } from '../text.ts';
import type { TaskCommand, TaskEffect } from './protocol.ts';
import type { Stop, Task } from './state.ts';
import { NO_DENIALS } from './state.ts';
import { taskStatus } from './status.ts';

/** Every prompt repeats them, so the oldest make way. The history keeps all. */
const KEPT_ANSWERS = 20;

export function stopRun({ run }: Task, why: Stop): TaskEffect[] {
  if (!run || run.stop === 'cancel') return [];
  run.stop = why;
  return [{ type: 'stop', grace: why === 'quota' || why === 'stuck' }];
}

export function finish(task: Task, kind: 'done' | 'cancelled', reason: string, at: number): TaskEffect[] {
  Object.assign(task, { end: { kind, at, reason }, paused: null, halt: null, wait: null, proposal: null });
  return [{ type: 'finish' }];
}

export const CANCELLED = 'You cancelled it.';

export function carryOn(task: Task): void {
  if (task.spent >= task.maxMilestones || task.end) task.spent = 0;
  Object.assign(task, {
    end: null,
    halt: null,
    failures: 0,
    interruptions: 0,
    notBefore: 0,
    unchanged: NO_ROUNDS,
    reviews: { ...task.reviews, rounds: 0 },
    progress: newProgress(task.progress.trees),
    stuck: null,
    denied: NO_DENIALS,
    wait: null,
    episode: null,
  });
}

export function withAnswers(task: Task, answers: string[]): void {
  const question = task.halt?.cause === 'blocked' ? (task.result?.question ?? '') : '';
  task.answers = [...task.answers, ...answers.map((answer) => ({ question, answer }))].slice(-KEPT_ANSWERS);
}

export function holdToBudget(task: Task): void {
  if (task.checkDue || task.spent < task.maxMilestones) return;
  const failing = task.checkFailure === null ? '' : ', and the check still fails';
  const why = task.unfinished === null ? '' : ` The last gave no result: ${task.unfinished}.`;
  task.halt ??= {
    cause: 'budget',
    reason: `It has used its ${count(task.maxMilestones, 'milestone')}${failing}.${why}`,
  };
}

function apply(task: Task, command: TaskCommand, now: number): TaskEffect[] {
  const { id, proposal } = task;
  const { state, reason } = taskStatus(task, now);
  const refuse = (what: string): never => {
    throw new UserError(`Task ${id} ${state.startsWith('needs-') ? state.replace('-', ' ') : `is ${state}`}, ${what}.`);
  };
  if (task.end && command.type !== 'retry') {
    if (command.type === 'cancel' && task.end.kind === 'cancelled') return [];
    refuse(`so there is nothing to ${command.type}. \`aiq queue retry ${id}\` reopens it`);
  }
  switch (command.type) {
    case 'approve':
      if (!proposal || proposal.approved) return refuse('and has no run that waits for approval');
      if (proposal.number !== command.run) throw new UserError(`That run no longer waits. ${reason}`);
      proposal.approved = true;
      return [];
    case 'decline':
      if (!proposal) return refuse('and has no run that waits for approval');
      task.paused = `You declined a run on ${proposal.account}.`;
      break;
    case 'answer': {
      if (task.run) refuse(`and its agent would not get this. \`aiq queue pause ${id}\` stops it first`);
      withAnswers(task, [command.text]);
      // The check of an earlier milestone must not end the task before the agent has read this.
      task.checkDue &&= task.milestones === 0;
      carryOn(task);
      break;
    }
    case 'pause':
      task.paused ??= 'You paused it.';
      task.proposal = null;
      return command.finish ? [] : stopRun(task, 'pause');
    case 'resume':
      task.paused = null;
      return [];
    case 'retry':
      if (task.run) refuse('so there is nothing to retry');
      carryOn(task);
      if (command.permission) task.intent = { ...task.intent, permission: command.permission };
      task.paused = null;
      break;
    case 'cancel':
      return task.run ? stopRun(task, 'cancel') : finish(task, 'cancelled', CANCELLED, now);
  }
  task.proposal = null;
  return [];
}

/** Changes `task`. Throws a `UserError` for a command that does not fit its state. */
export function obey(task: Task, command: TaskCommand, now: number): TaskEffect[] {
  const { proposal } = task;
  const judged = proposal && (command.type === 'approve' || command.type === 'decline');
  const detail = judged
    ? `run ${proposal.number} on ${proposal.account}`
    : command.type === 'answer'
      ? command.text
      : '';
  return [
    { type: 'record', entry: { type: 'task-command', command: command.type, detail } },
    ...apply(task, command, now),
  ];
}
