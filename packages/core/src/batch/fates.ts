/** The ways in which an item leaves a slot or the line for landing. */

import type { BatchDraft } from './protocol.ts';
import type { Item, Setback } from './state.ts';

export function park({ batch, effects }: BatchDraft, n: number, commit: string | null, reason: string): void {
  batch.parked = [...batch.parked, n].sort((a, b) => a - b);
  effects.push({ type: 'settle', n, state: 'parked', commit, reason });
}

/** A null commit stands for work that changes nothing. */
export function complete(
  { batch, effects }: BatchDraft,
  n: number,
  commit: string | null,
  reason: string | null,
): void {
  batch[commit ? 'landed' : 'unchanged']++;
  effects.push({ type: 'settle', n, state: commit ? 'landed' : 'unchanged', commit, reason });
}

export function sendBack({ batch }: BatchDraft, items: Item[], setback: Setback | null): void {
  const met = setback?.cause === 'conflict' ? 1 : 0;
  const returned = items.map((item) => ({
    n: item.n,
    conflicts: item.conflicts + met,
    setback: setback ?? item.setback,
  }));
  batch.again = [...batch.again, ...returned].sort((a, b) => a.n - b.n);
}
