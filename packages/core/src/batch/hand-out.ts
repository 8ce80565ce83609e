/** Which item is next, if any may start. */

import type { Batch, Item } from './state.ts';
import { slotsInUse } from './state.ts';

/** If this many are parked before any has got through, the goal is probably at fault. */
const FIRST_PARKED = 5;
/** An item that has met this many conflicts gets the batch to itself, or it might never land. */
const CONFLICTS_BEFORE_ALONE = 2;

export const isGoalInDoubt = ({ parked, landed, unchanged, next, total }: Batch): boolean =>
  parked.length >= FIRST_PARKED && landed + unchanged === 0 && next <= total;

const needsQuiet = ({ conflicts }: Item): boolean => conflicts >= CONFLICTS_BEFORE_ALONE;

/** The item that comes next once those under way allow it. */
export function nextInLine(batch: Batch): Item | null {
  const { again, next, total, isPlan, parked } = batch;
  const fresh = next <= total && !isGoalInDoubt(batch) ? { n: next, conflicts: 0, setback: null } : null;
  const isFree = ({ n }: Item) => !isPlan || n < (parked[0] ?? Infinity);
  return (
    again.find((item) => needsQuiet(item) && isFree(item)) ??
    [again[0], fresh].find((item) => item && isFree(item)) ??
    null
  );
}

export function itemToHandOut(batch: Batch): Item | null {
  const { jobs, isPlan, keep, finished } = batch;
  const item = nextInLine(batch);
  const underWay = [...slotsInUse(batch), ...finished];
  // One job builds on the item before it, unless that would mean waiting for a check.
  const inSequence = jobs === 1 && (isPlan || keep === null);
  const waits = item && underWay.length > 0 && (inSequence || needsQuiet(item) || underWay.some(needsQuiet));
  return waits ? null : item;
}
