/** The task that does an item. */

import { copyOf } from '../copy.ts';
import { carryOn, holdToBudget, withAnswers } from '../task/commands.ts';
import type { Task } from '../task/state.ts';
import { newTask } from '../task/state.ts';
import type { BatchWrite } from './protocol.ts';
import type { Batch } from './state.ts';
import { itemTaskId } from './state.ts';

type Beginning = Extract<BatchWrite, { type: 'begin' }>;

/** A conflict in more files than this is found as well with a search. */
const MOST_NAMED = 20;

function setbackWords({ keep }: Batch, { setback, conflicts }: Beginning): string | null {
  if (!setback) return null;
  const files = conflicts.slice(0, MOST_NAMED).join(', ') + (conflicts.length > MOST_NAMED ? ' and more' : '');
  return [
    'Other items have landed since this one began. The work on it so far is in the tree, uncommitted, on top of theirs. ' +
      'Your summary must cover all of it.',
    conflicts.length > 0 &&
      `It conflicts with theirs in ${files}. Resolve each conflict so that both changes hold, and leave no marker.`,
    setback.cause === 'markers' && 'It was said to be complete, but conflict markers are left in it. Resolve them.',
    setback.cause === 'keep' &&
      `With it, a command that must keep passing failed. Make it pass without weakening it.\n\n$ ${keep}\n${setback.output}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `earlier` is the item's task from its last time in a slot, and `answers` what the user has said to it since. */
export function taskForItem(
  batch: Batch,
  beginning: Beginning,
  workspace: string,
  earlier: Task | undefined,
  answers: string[],
): Task {
  const { n, base, setback } = beginning;
  // The age of the batch gives its items their place in the queue.
  const task = earlier
    ? copyOf(earlier)
    : newTask({ ...batch.task, id: itemTaskId(batch.id, n), workspace }, batch.createdAt);
  withAnswers(task, answers);
  if (setback?.cause === 'retry') carryOn(task);
  // A conflict is not the agent's fault, so the milestone that resolves it is free.
  if (setback?.cause === 'conflict') task.spent--;
  // A conversation belongs to its folder.
  if (task.workspace !== workspace) task.conversation = null;
  const item = {
    checkout: batch.workspace,
    base,
    returned: setbackWords(batch, beginning),
    milestonesBefore: task.milestones,
  };
  Object.assign(task, { workspace, item, intent: batch.task.intent, end: null, checkDue: false, points: {} });
  holdToBudget(task);
  if (task.halt && setback?.cause === 'keep')
    task.halt.reason += ` With its work, \`${batch.keep}\` fails:\n${setback.output}`;
  return task;
}
