import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openDatabase } from './database.ts';
import { takeLock } from './lock.ts';
import { readMeta, writeMeta } from './meta.ts';
import { pathsFor } from './paths.ts';
import { MIGRATIONS } from './schema.ts';
import { storageProblem } from './storage-problem.ts';

let file: string;
beforeEach(() => {
  file = join(mkdtempSync(join(tmpdir(), 'store-')), 'data', 'aiq.db');
});
afterEach(() => rmSync(dirname(dirname(file)), { recursive: true }));

test('a new database and its folder are for their owner only', () => {
  openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) })).close();
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
});

test('a migration keeps the data, and one that fails changes nothing', () => {
  const first = openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) }));
  writeMeta(first, 'kept', 1);
  first.close();
  expect(() =>
    openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) }), [...MIGRATIONS, 'DELETE FROM meta; no such statement']),
  ).toThrow(/syntax/);
  const later = openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) }), [
    ...MIGRATIONS,
    "ALTER TABLE meta ADD extra DEFAULT 'x'",
  ]);
  expect(later.sql('SELECT * FROM meta').all()).toEqual([{ key: 'kept', value: '1', extra: 'x' }]);
  later.close();
  expect(() => openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) }))).toThrow(/newer aiq/);
});

test('a full disk is named, and loses nothing that was saved', () => {
  const db = openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) }));
  writeMeta(db, 'kept', 1);
  db.sql('PRAGMA max_page_count = 1').get();
  let problem: string;
  try {
    db.transaction(() => {
      writeMeta(db, 'kept', 2);
      writeMeta(db, 'large', 'x'.repeat(1_000_000));
    });
  } catch (error) {
    problem = storageProblem(error, file);
  }
  expect(problem).toMatch(/is full/);
  expect(readMeta(db, 'kept')).toBe(1);
  db.close();
});

test('a lock has one holder at a time', () => {
  openDatabase(pathsFor({ AIQ_DATA_DIR: dirname(file) })).close();
  const lock = takeLock(`${file}.lock`, 0);
  expect(takeLock(`${file}.lock`, 0)).toBeNull();
  lock.release();
  takeLock(`${file}.lock`, 0).release();
});
