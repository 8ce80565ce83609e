/** A batch as the timeline draws it: one row for each slot. */
import { count } from '@aiq/core/text';
import { type RunSeries, seriesSince } from '@aiq/store/batch-runs';
import type { Db } from '@aiq/store/database';
import type { Gap } from '../report/downtime.ts';
import { type Stretch, type Track, withOutages } from './night.ts';

/** Of one batch. More would be thinner than a few pixels, and slow to draw. The long pauses always show. */
const MOST_BARS = 240;
const MOST_NAMED_ACCOUNTS = 4;

function stretchOf({ slot, began, ended, runs, n, accounts }: RunSeries): Stretch {
  const names = accounts.split(',');
  const where = names.length > MOST_NAMED_ACCOUNTS ? count(names.length, 'account') : names.join(', ');
  const label = runs > 1 ? `${runs} runs on ${where}` : `item ${n} on ${where}`;
  return {
    ...{ account: '', slot, label, item: runs > 1 ? undefined : n },
    ...{ kind: 'working', from: began, to: ended, reason: `Slot ${slot + 1}: ${label}.` },
  };
}

export function batchTrack(db: Db, id: string, workspace: string, since: number, outages: Gap[]): Track {
  const stretches = seriesSince(db, id, since, MOST_BARS).map(stretchOf);
  return { view: 'queue', id, workspace, stretches: withOutages(stretches, outages), marks: [] };
}
