/** The batch machine: an event and the world in, the new batch and its effects out. */

import { copyOf } from '../copy.ts';
import type { NotifyEvent } from '../episode.ts';
import { CANCELLED } from '../task/commands.ts';
import { followProposals } from './approval.ts';
import { obeyBatch } from './commands.ts';
import { park } from './fates.ts';
import { landingTried, nextLanding } from './landing.ts';
import type { BatchAction, BatchDraft, BatchEffect, BatchEvent, BatchWorld } from './protocol.ts';
import { slotCollected, slotPrepared, slotUnfit, tendSlots } from './slots.ts';
import type { Batch } from './state.ts';
import { isHeld, slotsInUse } from './state.ts';
import { batchStatus, countsOf, countWords, isAtRest, runningItems } from './status.ts';

function react(draft: BatchDraft, event: BatchEvent): void {
  const { batch } = draft;
  if (['started', 'tried', 'published', 'cleaned'].includes(event.type)) batch.busy = null;
  switch (event.type) {
    case 'tick':
      break;
    case 'started':
      Object.assign(batch, { started: true, firstCheck: event.firstCheck });
      break;
    case 'prepared':
      slotPrepared(draft, event);
      break;
    case 'collected':
      slotCollected(draft, event);
      break;
    case 'unfit':
      slotUnfit(draft, event);
      break;
    case 'tried':
      landingTried(draft, event);
      break;
    case 'published':
      if (event.problem === null) batch.published = event.tip;
      batch.branchProblem = event.problem === null ? null : { tip: event.tip, reason: event.problem };
      break;
    case 'cleaned':
      batch.hasWorktrees = false;
      break;
    case 'failed': {
      const slot = event.slot === null ? null : batch.slots[event.slot];
      if (slot) slot.busy = false;
      else batch.busy = null;
      batch.halt ??= event.problem;
      break;
    }
    default:
      obeyBatch(draft, event);
  }
}

const isOver = (batch: Batch): boolean => (batch.cancelling ? slotsInUse(batch).length === 0 : isAtRest(batch));

function nextAction(batch: Batch): BatchAction | null {
  const { tip, published, branchProblem, spentRefs } = batch;
  if (batch.halt !== null) return null;
  const isDue = tip !== (branchProblem?.tip ?? published) || spentRefs.length > 0;
  if (isDue) return { type: 'publish', from: published, to: tip, spent: spentRefs };
  if (isOver(batch)) return batch.hasWorktrees ? { type: 'clean' } : null;
  if (isHeld(batch)) return null;
  if (!batch.started) return { type: 'start' };
  return batch.finished.length > 0 ? nextLanding(batch) : null;
}

function takeAction({ batch, effects }: BatchDraft): void {
  const action = nextAction(batch);
  if (!action) return;
  effects.push(action);
  batch.busy = action.type as Batch['busy'];
  if (action.type === 'publish') batch.spentRefs = [];
  else if (action.type !== 'clean') batch.hasWorktrees = true;
}

function endIfOver({ batch, world: { now: at } }: BatchDraft): void {
  const isBusy = batch.busy !== null || slotsInUse(batch).some(({ phase, busy }) => busy || phase === 'working');
  if (isBusy) return;
  // Where git fails, a cancelled batch ends all the same, and its worktrees stay with whatever they hold.
  if (batch.cancelling && (batch.halt !== null || isOver(batch)))
    batch.end = { kind: 'cancelled', at, reason: CANCELLED };
  else if (batch.halt === null && isAtRest(batch) && batch.parked.length === 0)
    batch.end = {
      kind: 'done',
      at,
      reason: `All items are through: ${countWords(countsOf(batch))}. ${batch.branchProblem?.reason ?? ''}`.trim(),
    };
}

function countWorkingTime({ batch, world: { now } }: BatchDraft): void {
  const isWorking = !batch.end && !isHeld(batch) && runningItems(batch).length > 0;
  if (isWorking === (batch.workingSince !== null)) return;
  batch.workedMs += Math.max(0, now - (batch.workingSince ?? now));
  batch.workingSince = isWorking ? now : null;
}

/** Each kind of news is told once. Reasons can quote a command's output, so these do not. */
function announce({ batch, world, effects }: BatchDraft): void {
  const { id, asked, told, halt } = batch;
  const { state, reason } = batchStatus(batch);
  const waitsForQuota =
    state === 'queued' && slotsInUse(batch).some(({ n }) => world.taskOf(n)?.wait?.kind === 'quota');
  const isHalted = state === 'needs-you' && (halt !== null || !isAtRest(batch));
  const event: NotifyEvent | null = waitsForQuota
    ? 'waiting'
    : state === 'done' || state === 'needs-you' || state === 'needs-approval'
      ? state
      : null;
  const key = isHalted ? 'halted' : `${event} ${asked?.account ?? ''}`;
  if (!event || told.includes(key)) return;
  told.push(key);
  const text = isHalted ? `It cannot go on. \`aiq queue show ${id}\` tells more.` : reason;
  effects.push({ type: 'notify', event, account: asked?.account ?? null, message: `Batch ${id}: ${text}` });
}

/** Throws a `UserError` for a command that does not fit the batch's state. `before` is never changed. */
export function stepBatch(
  before: Batch,
  event: BatchEvent,
  world: BatchWorld,
): { batch: Batch; effects: BatchEffect[] } {
  const draft: BatchDraft = { batch: { ...copyOf(before), queuePaused: world.queuePaused }, world, effects: [] };
  const { batch, effects } = draft;
  react(draft, event);
  // The task of an item that begins exists only once this step is saved. A tick follows.
  if (batch.end || effects.some(({ type }) => type === 'begin')) return { batch, effects };
  tendSlots(draft);
  if (batch.cancelling && batch.busy !== 'land')
    for (const { n, commit } of batch.finished.splice(0))
      park(draft, n, commit, 'It was finished, and you cancelled the batch before it landed.');
  followProposals(draft);
  if (batch.busy === null) takeAction(draft);
  endIfOver(draft);
  countWorkingTime(draft);
  announce(draft);
  return { batch, effects };
}
