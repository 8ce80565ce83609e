/** Asks the user about one run at a time, on behalf of all items. */

import { UserError } from '../errors.ts';
import { GUARDED_RUN } from '../task/seats.ts';
import type { Grant } from '../task/state.ts';
import type { BatchDraft } from './protocol.ts';
import { isHeld, slotsInUse } from './state.ts';

export function followProposals({ batch, world }: BatchDraft): void {
  const waiting = (isHeld(batch) ? [] : slotsInUse(batch)).flatMap(({ n, phase }) => {
    const proposal = phase === 'working' ? world.taskOf(n)?.proposal : null;
    return proposal && !proposal.approved ? [{ n, ...proposal }] : [];
  });
  if (waiting.some(({ n, number }) => n === batch.asked?.n && number === batch.asked.number)) return;
  const [first] = waiting;
  batch.asked = first ? { ...first, run: ++batch.runsAsked } : null;
}

/** An approval of such a run covers all the batch's runs on that account. */
export const isNeverCharged = ({ cost, why }: Pick<Grant, 'cost' | 'why'>): boolean =>
  cost === 'setting' || why === GUARDED_RUN;

export function approve({ batch, effects }: BatchDraft, run: number): void {
  const { asked, id } = batch;
  if (!asked) throw new UserError(`Batch ${id} has no run that waits for approval.`);
  if (asked.run !== run)
    throw new UserError(`That run no longer waits. \`aiq queue show ${id}\` shows the one that does.`);
  const { account, fingerprint, cost, why } = asked;
  if (isNeverCharged(asked)) batch.grants.push({ account, fingerprint, cost, why });
  effects.push({ type: 'order', n: asked.n, event: { type: 'approve', run: asked.number } });
}
