/** Follows a task's progress while its milestones run. An agent with no hooks is told of anything by the next milestone. */

import { addCall, addPoints, beginSurvey, endSurvey, stuckOf, stuckWords } from '../job/progress.ts';
import type { Policy } from '../policy.ts';
import { stopRun } from './commands.ts';
import type { TaskEffect, TaskEvent } from './protocol.ts';
import type { Task } from './state.ts';
import { denialWords } from './status.ts';

/** The first few say what is missing. */
const KEPT_DENIALS = 5;

export function takeWork(
  task: Task,
  { calls, denied, points }: Extract<TaskEvent, { type: 'worked' }>,
  policy: Policy,
): TaskEffect[] {
  addPoints(task.progress, points);
  if (task.seat && points > 0) task.points[task.seat.account] = (task.points[task.seat.account] ?? 0) + points;
  for (const call of calls) addCall(task.progress, call);
  task.denied = { ...task.denied, what: [...new Set([...task.denied.what, ...denied])].slice(0, KEPT_DENIALS) };
  return beginSurvey(task.progress, policy) ? [{ type: 'survey' }] : [];
}

export function takeTaskSurvey(task: Task, tree: string | null, policy: Policy): TaskEffect[] {
  const remedy = endSurvey(task.progress, tree, policy);
  if (!remedy || task.end || task.halt) return [];
  const stuck = stuckOf(task.progress);
  task.stuck = { ...stuck, remedy, tool: task.seat?.tool ?? '' };
  if (remedy === 'give-up') {
    const { reason, detail } = stuckWords(stuck);
    task.halt = {
      cause: 'stuck',
      reason: [reason, detail && `${detail}.`, denialWords(task)].filter(Boolean).join(' '),
    };
  }
  const stop = task.run?.kind === 'milestone' && !task.run.stop ? stopRun(task, 'stuck') : [];
  return [{ type: 'record', entry: { type: 'task-stuck', n: task.milestones, remedy, ...stuck } }, ...stop];
}
