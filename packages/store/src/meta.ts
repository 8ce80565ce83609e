import type { Db } from './database.ts';

export function readMeta<T>(db: Db, key: string): T | undefined {
  const row = db.sql<{ value: string }>('SELECT value FROM meta WHERE key = ?').get(key);
  return row && JSON.parse(row.value);
}

/** Undefined removes the key. */
export function writeMeta(db: Db, key: string, value: unknown): void {
  if (value === undefined) db.sql('DELETE FROM meta WHERE key = ?').run(key);
  else db.sql('REPLACE INTO meta VALUES (?, ?)').run(key, JSON.stringify(value));
}

/** Changes whenever another process has written to the database. */
export const foreignVersion = (db: Db): number => db.sql<number>('PRAGMA data_version').pluck().get() ?? 0;
