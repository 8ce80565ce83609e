import { chmodSync, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { migrate } from './migrate.ts';
import type { Paths } from './paths.ts';
import { makePrivateDir } from './paths.ts';
import { MIGRATIONS } from './schema.ts';

export interface Db {
  /** The statement for `source`, compiled once. */
  sql<Row = unknown>(source: string): Database.Statement<unknown[], Row>;
  /** Runs `work` in a transaction that holds the write lock from its start. Transactions nest. */
  transaction<T>(work: () => T): T;
  /** Runs `work`, whose transactions then outlast a power cut too. Call it outside any transaction. */
  durably<T>(work: () => T): T;
  close(): void;
}

/** Long enough for fifty launches at once on a slow disk. */
const BUSY_TIMEOUT_MS = 10_000;

/** About thirty launches. With no daemon to hold the database open, each start reads the whole log again. */
const LONGEST_LOG_BYTES = 128 * 1024;

export function openDatabase(paths: Paths, migrations = MIGRATIONS): Db {
  const file = paths.database;
  const folder = dirname(file);
  if (!existsSync(file) && statSync(makePrivateDir(folder)).mode & 0o077) chmodSync(folder, 0o700);
  const isNew = !existsSync(file);
  const database = new Database(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    if (isNew) chmodSync(file, 0o600);
    migrate(database, paths, migrations);
    // In WAL mode this survives any crash of a process. A power cut can lose the last commits, never the database.
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON');
  } catch (error) {
    database.close();
    throw error;
  }
  // `process.exit` skips the close, at which the last connection folds the log into the database at the cost of a sync.
  if ((statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG_BYTES)
    process.once('exit', () => database.close());
  const statements = new Map<string, Database.Statement<unknown[], unknown>>();
  const run = database.transaction((work: () => unknown) => work());
  return {
    sql<Row>(source: string) {
      if (!statements.has(source)) statements.set(source, database.prepare(source));
      return statements.get(source) as Database.Statement<unknown[], Row>;
    },
    transaction: <T>(work: () => T) => run.immediate(work) as T,
    durably(work) {
      database.pragma('synchronous = FULL');
      try {
        return work();
      } finally {
        database.pragma('synchronous = NORMAL');
      }
    },
    close: () => database.close(),
  };
}
