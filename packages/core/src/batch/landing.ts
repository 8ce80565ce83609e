/** Puts finished items on the branch. Those that wait are checked together, and halved where that fails. */

import { complete, sendBack } from './fates.ts';
import type { BatchAction, BatchDraft, BatchOutcome } from './protocol.ts';
import type { Batch } from './state.ts';

/** Bounds the work that one failure puts in doubt. */
const MOST_AT_ONCE = 64;

export function nextLanding({ finished, suspects, tip }: Batch): BatchAction {
  const group = finished.slice(0, suspects > 0 ? Math.ceil(suspects / 2) : MOST_AT_ONCE);
  return { type: 'land', onto: tip, commits: group.map(({ commit, base }) => ({ commit, base })) };
}

export function landingTried(draft: BatchDraft, { applied, keep }: Extract<BatchOutcome, { type: 'tried' }>): void {
  const { batch } = draft;
  const group = batch.finished.slice(0, applied.length);
  if (keep && !keep.ok) {
    // A conflict with work that does not land is none, so the others are tried again.
    const culprits = group.filter((_, index) => typeof applied[index] === 'object');
    batch.suspects = culprits.length > 1 ? group.length : 0;
    if (culprits.length > 1) return;
    batch.finished = batch.finished.filter((item) => !culprits.includes(item));
    sendBack(draft, culprits, { cause: 'keep', output: keep.output });
    return;
  }
  batch.finished = batch.finished.slice(group.length);
  batch.suspects = Math.max(0, batch.suspects - group.length);
  for (const [index, item] of group.entries()) {
    const fate = applied[index];
    if (typeof fate === 'object') batch.tip = fate.commit;
    if (fate === 'conflict') sendBack(draft, [item], { cause: 'conflict' });
    else complete(draft, item.n, typeof fate === 'object' ? fate.commit : null, item.remark);
  }
  batch.spentRefs.push(...group.flatMap(({ n }, index) => (applied[index] === 'conflict' ? [] : n)));
}
