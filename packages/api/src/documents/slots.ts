/** A batch as the timeline draws it: one row for each slot. */
import { count } from '@aiq/core/text';
import { type BatchRun, runsSince } from '@aiq/store/batch-runs';
import type { Db } from '@aiq/store/database';
import type { Gap } from '../report/downtime.ts';
import { type Stretch, type Track, withOutages } from './night.ts';

/** Of one batch. More would be thinner than a few pixels, and slow to draw. */
const MOST_BARS = 240;
const MOST_NAMED_ACCOUNTS = 4;

/** Joins the runs of each slot across its shortest pauses, until few enough are left. The long pauses always show. */
function joined(runs: BatchRun[], now: number): BatchRun[][] {
  const pauses = Float64Array.from(runs, ([slot, began], index) => {
    const before = runs[index - 1];
    return before?.[0] === slot ? began - (before[2] ?? now) : Infinity;
  });
  const longestJoined = pauses.toSorted()[runs.length - MOST_BARS - 1] ?? -Infinity;
  const starts = [...pauses.keys()].filter((index) => (pauses[index] ?? 0) > longestJoined);
  return starts.map((start, index) => runs.slice(start, starts[index + 1]));
}

function stretchOf(runs: BatchRun[]): Stretch {
  const [slot = 0, from = 0, , n] = runs[0] ?? [];
  const accounts = [...new Set(runs.map((run) => run[4]))];
  const where = accounts.length > MOST_NAMED_ACCOUNTS ? count(accounts.length, 'account') : accounts.join(', ');
  const label = runs.length > 1 ? `${runs.length} runs on ${where}` : `item ${n} on ${where}`;
  return {
    ...{ account: '', slot, label, item: runs.length > 1 ? undefined : n },
    ...{ kind: 'working', from, to: runs.at(-1)?.[2] ?? null, reason: `Slot ${slot + 1}: ${label}.` },
  };
}

export function batchTrack(db: Db, id: string, workspace: string, since: number, now: number, outages: Gap[]): Track {
  const stretches = joined(runsSince(db, id, since), now).map(stretchOf);
  return { view: 'queue', id, workspace, stretches: withOutages(stretches, outages), marks: [] };
}
