import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addRun, endRun, seriesSince } from './batch-runs.ts';
import { insertBatch } from './batches.ts';
import { openDatabase } from './database.ts';

test('runs are joined across the shortest pauses, and never across slots', () => {
  const folder = mkdtempSync(join(tmpdir(), 'aiq-runs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = openDatabase({ database: join(folder, 'aiq.db'), data: folder });
  insertBatch(db, { batch: { id: 'b' }, goal: '' }, [], null);
  const runs = [
    [0, 0, 10],
    [1, 5, 20],
    [0, 11, 20],
    [0, 90, 95],
    [0, 97, null],
  ];
  for (const [n, [slot, began, ended]] of runs.entries()) {
    addRun(db, { batch: 'b', slot, began, n, account: 'north1' });
    if (ended) endRun(db, 'b', slot, began, ended);
  }
  const series = (since, cuts) =>
    seriesSince(db, 'b', since, cuts).map((s) => `${s.slot}: ${s.began}-${s.ended} x${s.runs}`);
  expect(series(0, 1)).toEqual(['0: 0-20 x2', '0: 90-null x2', '1: 5-20 x1']);
  expect(series(15, 0)).toEqual(['0: 11-null x3', '1: 5-20 x1']);
  expect(series(0, 9)).toHaveLength(runs.length);
});
