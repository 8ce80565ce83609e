import { chmodSync, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@aiq/core/errors';
import Database from 'better-sqlite3';
import { makePrivateDir } from './paths.ts';
import { MIGRATIONS } from './schema.ts';

export interface Db {
  /** The statement for `source`, compiled once. */
  sql<Row = unknown>(source: string): Database.Statement<unknown[], Row>;
  /** Runs `work` in a transaction that holds the write lock from its start. Transactions nest. */
  transaction<T>(work: () => T): T;
  close(): void;
}

/** Long enough for fifty launches at once on a slow disk. */
const BUSY_TIMEOUT_MS = 10_000;

/** About thirty launches. With no daemon to hold the database open, each start reads the whole log again. */
const LONGEST_LOG_BYTES = 128 * 1024;

function migrate(database: Database.Database, file: string, migrations: string[]): void {
  const version = () => Number(database.pragma('user_version', { simple: true }));
  if (version() > migrations.length) {
    throw new UserError(`${file} was written by a newer aiq, and is left as it is. Upgrade aiq to open it.`);
  }
  if (version() === migrations.length) return;
  // SQLite does not wait its turn for this switch, so first commands that start together take turns here.
  const turn = takeLock(`${file}.lock`, BUSY_TIMEOUT_MS);
  try {
    database.pragma('journal_mode = WAL');
  } finally {
    turn?.release();
  }
  database
    .transaction(() => {
      for (const migration of migrations.slice(version())) database.exec(migration);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

export function openDatabase(file: string, migrations = MIGRATIONS): Db {
  const folder = dirname(file);
  if (!existsSync(file) && statSync(makePrivateDir(folder)).mode & 0o077) chmodSync(folder, 0o700);
  const isNew = !existsSync(file);
  const database = new Database(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    if (isNew) chmodSync(file, 0o600);
    migrate(database, file, migrations);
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
    close: () => database.close(),
  };
}

/** Takes a lock that the system frees when this process dies, however it dies. Returns null if another process has it. */
export function takeLock(file: string, waitMs: number): { release(): void } | null {
  const database = new Database(file, { timeout: waitMs });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
