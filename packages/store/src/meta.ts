/** Small facts that need no table of their own. */

import type { ProcessId } from '@aiq/os/process-identity';
import type { Db } from './database.ts';

/** The ids of the accounts that a workspace's interactive launches keep to. The user chose `pinned`. */
export interface Habit {
  pinned?: string | null;
  last?: string | null;
}

export interface SignInLink {
  digest: string;
  expiresAt: number;
  /** A page that leads to the link, for a browser to be started on. */
  file: string | null;
}

/** Every key, with the type of its value. */
interface Meta {
  'queue-paused': boolean;
  /** The times in which no daemon was watching. */
  downtime: [from: number, to: number][];
  'dashboard:links': SignInLink[];
  'dashboard:browsers': { id: string; key: string; expiresAt: number }[];
  /** A browser stays signed in only at the same port, so a port that was once picked as free is tried again. */
  'dashboard:spare-port': number;
  /** Where a program was last found. */
  [program: `binary:${string}`]: string;
  /** When a provider's ordinary home was last found to hold no subscription, and the stamp of its login then. */
  [provider: `no-login:${string}`]: { stamp: string; at: number };
  /** The process that is running a short CLI call on an account. */
  [account: `busy:${string}`]: ProcessId;
  /** When the reports of an interactive launch were last taken in, by its lease. */
  [owner: `reported:${string}`]: number;
  /** A workspace's habits, by provider. */
  [workspace: `sticky:${string}`]: Record<string, Habit>;
  /** The process of a task's running milestone. */
  [task: `task-process:${string}`]: ProcessId | null;
}

export function readMeta<Key extends keyof Meta>(db: Db, key: Key): Meta[Key] | undefined {
  const row = db.sql<{ value: string }>('SELECT value FROM meta WHERE key = ?').get(key);
  return row && JSON.parse(row.value);
}

/** Undefined removes the key. */
export function writeMeta<Key extends keyof Meta>(db: Db, key: Key, value: Meta[Key] | undefined): void {
  if (value === undefined) db.sql('DELETE FROM meta WHERE key = ?').run(key);
  else db.sql('REPLACE INTO meta VALUES (?, ?)').run(key, JSON.stringify(value));
}

/** Makes every workspace's habits follow an account to its new id, or forget it. */
export function renameInHabits(db: Db, from: string, to: string | null): void {
  const statement = "UPDATE meta SET value = replace(value, ?, ?) WHERE key GLOB 'sticky:*'";
  db.sql(statement).run(JSON.stringify(from), JSON.stringify(to));
}

/** Changes whenever another process has written to the database. */
export const foreignVersion = (db: Db): number => db.sql<number>('PRAGMA data_version').pluck().get() ?? 0;
