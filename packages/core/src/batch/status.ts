import type { TaskState } from '../task/protocol.ts';
import { count } from '../text.ts';
import { isNeverCharged } from './approval.ts';
import { isGoalInDoubt, nextInLine } from './hand-out.ts';
import type { ItemState } from './protocol.ts';
import type { Batch } from './state.ts';
import { slotsInUse } from './state.ts';

/** An item that waits to land counts as running. */
export const runningItems = (batch: Batch): number[] =>
  [...slotsInUse(batch).filter(({ wait }) => wait === null), ...batch.finished].map(({ n }) => n);

export function countsOf(batch: Batch): Record<ItemState, number> {
  const { total, landed, unchanged } = batch;
  const [parked, running] = [batch.parked.length, runningItems(batch).length];
  return { landed, unchanged, running, parked, waiting: total - landed - unchanged - running - parked };
}

/** Such as "187 landed, 4 running, 6 parked, 3 waiting". */
export const countWords = (counts: Record<ItemState, number>): string =>
  Object.entries(counts)
    .flatMap(([state, number]) => (number > 0 ? `${number} ${state}` : []))
    .join(', ');

/** No item is under way, and none could start. */
export const isAtRest = (batch: Batch): boolean =>
  batch.started && slotsInUse(batch).length + batch.finished.length === 0 && nextInLine(batch) === null;

/** Why a batch at rest is not done. It quotes no agent. */
function restWords(batch: Batch): string | null {
  const { id, parked, branchProblem } = batch;
  const { waiting } = countsOf(batch);
  const why = isGoalInDoubt(batch)
    ? `The first ${parked.length} items were all parked, so the goal is probably at fault, and aiq has stopped.`
    : `${count(parked.length, 'item')} ${parked.length > 1 ? 'are' : 'is'} parked${waiting > 0 ? `, which holds back ${waiting} more` : ''}.`;
  const ways = `\`aiq queue show ${id}\` says why. \`aiq queue answer ${id} TEXT\` or \`aiq queue retry ${id}\` goes on.`;
  const parts = [parked.length > 0 && `${why} ${ways}`, branchProblem?.reason];
  return parts.filter(Boolean).join(' ') || null;
}

export function batchStatus(batch: Batch): { state: TaskState; reason: string | null } {
  const { id, end, halt, paused, asked, busy } = batch;
  if (end) return { state: end.kind, reason: end.reason };
  if (batch.cancelling) return { state: 'running', reason: 'It is being cancelled.' };
  if (halt) return { state: 'needs-you', reason: `${halt}\n\`aiq queue retry ${id}\` tries again.` };
  if (paused) return { state: 'paused', reason: `${paused} \`aiq queue resume ${id}\` goes on.` };
  if (asked) {
    const scope = isNeverCharged(asked) ? "allows all the batch's runs there" : 'allows it once';
    const reason = `A run on ${asked.account} needs approval: ${asked.why}. \`aiq queue approve ${id} --run ${asked.run}\` ${scope}.`;
    return { state: 'needs-approval', reason };
  }
  if (busy === 'start') return { state: 'running', reason: 'Its commands run once before the first item.' };
  if (isAtRest(batch) && !busy) return { state: 'needs-you', reason: restWords(batch) };
  if (batch.queuePaused) return { state: 'queued', reason: 'The queue is paused. `aiq queue resume` goes on.' };
  const wait = runningItems(batch).length === 0 ? slotsInUse(batch).find(({ wait }) => wait?.reason)?.wait : null;
  return wait ?? { state: 'running', reason: null };
}
