/** When each slot of a batch was at work. The items' histories tell that too, but 10,000 of them are too slow to draw. */
import type { Db } from './database.ts';

/** One milestone of item `n`. `ended` is null while it runs. */
export type BatchRun = [slot: number, began: number, ended: number | null, n: number, account: string];

export function addRun(db: Db, batch: string, run: BatchRun): void {
  db.sql('REPLACE INTO batch_runs VALUES (?, ?, ?, ?, ?, ?)').run(batch, ...run);
}

export function endRun(db: Db, batch: string, slot: number, began: number, ended: number): void {
  db.sql('UPDATE batch_runs SET ended = ? WHERE batch = ? AND slot = ? AND began = ?').run(ended, batch, slot, began);
}

/** By slot, and then by time. */
export const runsSince = (db: Db, batch: string, since: number): BatchRun[] =>
  db
    .sql<BatchRun>(
      `SELECT slot, began, ended, n, account FROM batch_runs WHERE batch = ? AND (ended IS NULL OR ended > ?)
       ORDER BY slot, began`,
    )
    .raw()
    .all(batch, since);

export const wasRunningAt = (db: Db, batch: string, at: number): boolean =>
  db
    .sql('SELECT 1 FROM batch_runs WHERE batch = @batch AND began <= @at AND (ended IS NULL OR ended >= @at)')
    .get({ batch, at }) !== undefined;
