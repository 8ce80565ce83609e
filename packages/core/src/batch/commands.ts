/** What the user can do to a batch. */

import { UserError } from '../errors.ts';
import { approve } from './approval.ts';
import { sendBack } from './fates.ts';
import type { BatchCommand, BatchDraft } from './protocol.ts';
import { slotsInUse } from './state.ts';

/** Gives the items that were parked and now wait. */
function unpark(draft: BatchDraft, item: number | null): number[] {
  const { batch, effects } = draft;
  if (item !== null && !batch.parked.includes(item))
    throw new UserError(`Item ${item} of batch ${batch.id} is not parked.`);
  const numbers = item === null ? batch.parked : [item];
  batch.parked = item === null ? [] : batch.parked.filter((n) => n !== item);
  sendBack(
    draft,
    numbers.map((n) => ({ n, conflicts: 0, setback: null })),
    { cause: 'retry' },
  );
  for (const n of numbers) effects.push({ type: 'settle', n, state: 'waiting', commit: null, reason: null });
  Object.assign(batch, { told: [], halt: null, branchProblem: null, end: null, cancelling: false });
  return numbers;
}

export function obeyBatch(draft: BatchDraft, command: BatchCommand): void {
  const { batch, effects } = draft;
  const { id, end, asked } = batch;
  if (end?.kind === 'cancelled' && command.type === 'cancel') return;
  if (end?.kind === 'done' || (end && command.type !== 'retry'))
    throw new UserError(`Batch ${id} is ${end.kind}, so there is nothing to ${command.type}.`);
  switch (command.type) {
    case 'approve':
      approve(draft, command.run);
      break;
    case 'decline':
      if (!asked) throw new UserError(`Batch ${id} has no run that waits for approval.`);
      batch.paused = `You declined a run on ${asked.account}.`;
      break;
    case 'answer':
      if (batch.parked.length === 0) throw new UserError(`Batch ${id} has no parked item, so no agent would get this.`);
      for (const n of unpark(draft, command.item)) effects.push({ type: 'answer', n, text: command.text });
      break;
    case 'retry':
      unpark(draft, command.item);
      if (command.permission) batch.task.intent.permission = command.permission;
      batch.paused = null;
      break;
    case 'pause':
      batch.paused ??= 'You paused it.';
      for (const { n, phase } of command.finish ? [] : slotsInUse(batch))
        if (phase === 'working') effects.push({ type: 'order', n, event: { type: 'yield' } });
      break;
    case 'resume':
      batch.paused = null;
      break;
    case 'cancel':
      Object.assign(batch, { cancelling: true, halt: null });
      break;
  }
}
