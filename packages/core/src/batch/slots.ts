/** Takes each slot through its phases: its worktree is prepared, its task works, and the work is collected. */

import { CANCELLED } from '../task/commands.ts';
import type { Task } from '../task/state.ts';
import { taskStatus } from '../task/status.ts';
import { complete, park, sendBack } from './fates.ts';
import { itemToHandOut } from './hand-out.ts';
import type { BatchDraft, BatchOutcome } from './protocol.ts';
import type { Slot } from './state.ts';
import { isHeld } from './state.ts';

type Outcome<Type> = Extract<BatchOutcome, { type: Type }>;

function parkingReason({ end, halt, result }: Task): string | null {
  if (end) return end.kind === 'done' ? null : CANCELLED;
  return halt && (halt.cause === 'blocked' ? `${halt.reason}\n${result?.question}` : halt.reason).trim();
}

function followTask({ batch, world, effects }: BatchDraft, slot: Slot): void {
  const { n } = slot;
  const task = world.taskOf(n);
  // A task waits for ever for a folder that is gone.
  if (task && !task.end && (task.run || (!task.halt && world.hasWorktree(task)))) {
    slot.wait = task.run ? null : taskStatus(task, world.now);
    const { permission } = batch.task.intent;
    if (task.intent.permission !== permission)
      effects.push({ type: 'order', n, event: { type: 'permit', permission } });
    if (batch.cancelling && task.run?.stop !== 'cancel') effects.push({ type: 'order', n, event: { type: 'cancel' } });
    return;
  }
  if (task && !task.end) effects.push({ type: 'dismiss', n });
  batch.milestones += task ? task.milestones - (task.item?.milestonesBefore ?? 0) : 0;
  for (const [account, points] of Object.entries(task?.points ?? {}))
    batch.points[account] = (batch.points[account] ?? 0) + points;
  Object.assign(slot, { phase: 'collecting', wait: null, parking: task ? parkingReason(task) : 'Its task is gone.' });
}

function handOut({ batch }: BatchDraft, index: number): void {
  const item = itemToHandOut(batch);
  if (!item) return;
  if (item.n === batch.next) batch.next++;
  batch.again = batch.again.filter(({ n }) => n !== item.n);
  batch.slots[index] = { ...item, phase: 'preparing', busy: false, base: batch.tip, wait: null, parking: null };
  batch.hasWorktrees = true;
}

function giveBack(draft: BatchDraft, index: number, slot: Slot): void {
  sendBack(draft, [slot], null);
  draft.batch.slots[index] = null;
}

export function tendSlots(draft: BatchDraft): void {
  const { batch, effects } = draft;
  // An answer may come while the worktrees are being removed.
  const mayHandOut = batch.started && !isHeld(batch) && batch.busy !== 'clean';
  for (const index of batch.slots.keys()) {
    if (!batch.slots[index] && mayHandOut) handOut(draft, index);
    const slot = batch.slots[index];
    if (slot?.phase === 'working') followTask(draft, slot);
    if (!slot || slot.phase === 'working' || slot.busy) continue;
    if (slot.phase === 'preparing' && isHeld(batch)) giveBack(draft, index, slot);
    else if (batch.halt === null) {
      const { n, base, setback, phase } = slot;
      slot.busy = true;
      effects.push({
        type: phase === 'preparing' ? 'prepare' : 'collect',
        slot: index,
        n,
        base,
        again: setback !== null,
      });
    }
  }
}

export function slotPrepared(draft: BatchDraft, { slot: index, conflicts }: Outcome<'prepared'>): void {
  const { batch, effects } = draft;
  const slot = batch.slots[index];
  if (!slot) return;
  if (batch.cancelling) {
    giveBack(draft, index, slot);
    return;
  }
  Object.assign(slot, { phase: 'working', busy: false });
  effects.push({ type: 'begin', slot: index, n: slot.n, base: slot.base, setback: slot.setback, conflicts });
}

export function slotUnfit(draft: BatchDraft, { slot: index, commit, reason }: Outcome<'unfit'>): void {
  const slot = draft.batch.slots[index];
  draft.batch.slots[index] = null;
  if (slot) park(draft, slot.n, commit, reason);
}

export function slotCollected(
  draft: BatchDraft,
  { slot: index, commit, markers, cautions }: Outcome<'collected'>,
): void {
  const { batch, world } = draft;
  const slot = batch.slots[index];
  if (!slot) return;
  batch.slots[index] = null;
  const { n, conflicts, setback, base, parking } = slot;
  const unreviewed = [world.taskOf(n)?.reviews.missed ?? []].flat();
  const remark =
    [...unreviewed, ...(cautions.length > 0 ? [`Look closely: ${cautions.join(', and ')}.`] : [])].join(' ') || null;
  if (parking !== null) park(draft, n, commit, parking);
  else if (markers) sendBack(draft, [slot], { cause: 'markers' });
  else if (commit) batch.finished.push({ n, conflicts, setback, commit, base, remark });
  else complete(draft, n, null, remark);
}
