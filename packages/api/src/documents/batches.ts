/** What the command line and the dashboard show of a batch beyond its row in the list. */

import { forecastEnd } from '@aiq/core/batch/forecast';
import { batchRef } from '@aiq/core/batch/state';
import { runningItems } from '@aiq/core/batch/status';
import { iso } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { accountsOpenTo } from '@aiq/pool/routing';
import type { BatchRecord } from '@aiq/store/batches';
import { itemsOf } from '@aiq/store/batches';
import { quote } from 'shlex';

export function batchFacts(pool: Pool, { batch }: BatchRecord, now: number) {
  const { id, workspace, branch, base, jobs, keep, setup, points, published, tip } = batch;
  const running = new Set(runningItems(batch));
  const endsAt = forecastEnd(batch, accountsOpenTo(pool, batch.task.tools, workspace), now);
  const git = `git -C ${quote(workspace)}`;
  const source = batch.branchProblem && published !== tip ? batchRef(id, 'tip') : branch;
  return {
    items: itemsOf(pool.db, id).map((row) => ({
      ...row,
      state: running.has(row.n) && !batch.end ? ('running' as const) : row.state,
      /** Where the work of a parked item is. */
      ref: row.state === 'parked' && row.commit ? batchRef(id, row.n) : null,
    })),
    batch: {
      ...{ base, jobs, keep, setup },
      worked_seconds: Math.round((batch.workedMs + now - (batch.workingSince ?? now)) / 1000),
      forecast_end: endsAt === null ? null : iso(endsAt),
      /** By account, in percent of a five-hour window. */
      used_pct: points,
      /** Shell commands. */
      log: `${git} log --stat ${base.slice(0, 12)}..${source}`,
      merge: `${git} merge ${source}`,
    },
  };
}
