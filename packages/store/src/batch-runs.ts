/** When each slot of a batch was at work. The items' histories tell that too, but 10,000 of them are too slow to draw. */
import type { Db } from './database.ts';

/** One milestone of item `n`. */
export interface BatchRun {
  batch: string;
  slot: number;
  began: number;
  n: number;
  account: string;
}

/** Its `pause` is the time since the slot's last run ended. */
export function addRun(db: Db, run: BatchRun): void {
  db.sql(
    `REPLACE INTO batch_runs VALUES (@batch, @slot, @began, NULL, @n, @account,
       @began - (SELECT ended FROM batch_runs WHERE batch = @batch AND slot = @slot ORDER BY began DESC LIMIT 1))`,
  ).run(run);
}

export function endRun(db: Db, batch: string, slot: number, began: number, ended: number): void {
  db.sql('UPDATE batch_runs SET ended = ? WHERE batch = ? AND slot = ? AND began = ?').run(ended, batch, slot, began);
}

/** Runs that follow each other in one slot. */
export interface RunSeries {
  slot: number;
  began: number;
  /** Null while the last one runs. */
  ended: number | null;
  runs: number;
  /** The item, if there is only one run. */
  n: number;
  /** With commas between them. */
  accounts: string;
}

/** The runs since `since`, cut into series at the batch's `cuts` longest pauses. By slot, and then by time. */
export const seriesSince = (db: Db, batch: string, since: number, cuts: number): RunSeries[] =>
  db
    .sql<RunSeries>(
      `WITH recent AS NOT MATERIALIZED (SELECT * FROM batch_runs WHERE batch = @batch AND (ended IS NULL OR ended > @since)),
       starts AS (
         SELECT * FROM (SELECT slot, began FROM recent ORDER BY pause DESC LIMIT @cuts)
         UNION SELECT slot, min(began) FROM recent GROUP BY slot),
       series AS (SELECT *, lead(began, 1, 1e18) OVER (PARTITION BY slot ORDER BY began) AS next FROM starts)
       SELECT series.slot, series.began, iif(count(ended) = count(*), max(ended), NULL) AS ended, count(*) AS runs,
         n, group_concat(DISTINCT account) AS accounts
       FROM series CROSS JOIN batch_runs AS run
         ON batch = @batch AND run.slot = series.slot AND run.began >= series.began AND run.began < next
       GROUP BY series.slot, series.began`,
    )
    .all({ batch, since, cuts });

export const wasRunningAt = (db: Db, batch: string, at: number): boolean =>
  db
    .sql('SELECT 1 FROM batch_runs WHERE batch = @batch AND began <= @at AND (ended IS NULL OR ended >= @at)')
    .get({ batch, at }) !== undefined;
