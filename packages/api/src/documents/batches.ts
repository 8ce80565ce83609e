/** What the command line and the dashboard show of a batch beyond its row in the list. */

import { forecastEnd } from '@aiq/core/batch/forecast';
import type { Batch } from '@aiq/core/batch/state';
import { batchRef } from '@aiq/core/batch/state';
import { runningItems } from '@aiq/core/batch/status';
import { HOUR, iso } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { accountsOpenTo } from '@aiq/pool/routing';
import { wasRunningAt } from '@aiq/store/batch-runs';
import type { ItemRow } from '@aiq/store/batches';
import { quote } from 'shlex';
import { downtime } from '../report/downtime.ts';

/** The numbers of the items whose stored state is out of date. */
export const itemsAtWork = (batch: Batch): number[] => (batch.end ? [] : runningItems(batch));

export function itemViews(batch: Batch, rows: ItemRow[]) {
  const running = new Set(itemsAtWork(batch));
  return rows.map((row) => ({
    ...row,
    state: running.has(row.n) ? ('running' as const) : row.state,
    /** Where the work of a parked item is. */
    ref: row.state === 'parked' && row.commit ? batchRef(batch.id, row.n) : null,
  }));
}

export type ItemView = ReturnType<typeof itemViews>[number];

/** A batch's own clock runs on through an outage that finds it at work. Its pace and its forecast must not. */
function withoutOutages(pool: Pool, batch: Batch, now: number): Batch {
  const downMs = downtime(pool, now)
    .filter(
      ([down]) => down >= batch.createdAt && down < (batch.end?.at ?? now) && wasRunningAt(pool.db, batch.id, down),
    )
    .reduce((sum, [down, up]) => sum + up - down, 0);
  const workedMs = batch.workedMs + now - (batch.workingSince ?? now);
  return { ...batch, workedMs: Math.max(0, workedMs - downMs), workingSince: null };
}

export function batchFacts(pool: Pool, stored: Batch, now: number) {
  const batch = withoutOutages(pool, stored, now);
  const { id, workspace, branch, base, jobs, keep, setup, points, published, tip, workedMs } = batch;
  const endsAt = forecastEnd(batch, accountsOpenTo(pool, batch.task.tools, workspace), now);
  const git = `git -C ${quote(workspace)}`;
  const source = batch.branchProblem && published !== tip ? batchRef(id, 'tip') : branch;
  const through = batch.landed + batch.unchanged + batch.parked.length;
  return {
    ...{ base, jobs, keep, setup },
    worked_seconds: Math.round(workedMs / 1000),
    /** In the time that it has worked. Null until an item is through. */
    items_per_hour: through > 0 && workedMs > 0 ? Number(((through * HOUR) / workedMs).toFixed(1)) : null,
    forecast_end: endsAt === null ? null : iso(endsAt),
    /** By account, in percent of a five-hour window. */
    used_pct: points,
    /** Shell commands. */
    log: `${git} log --stat ${base.slice(0, 12)}..${source}`,
    merge: `${git} merge ${source}`,
  };
}
