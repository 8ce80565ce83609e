/** What happened to a session or a task: its timeline, its user's messages, its notes and its restore points. */
import type { Db } from './database.ts';

export interface Dated<Entry> {
  owner: string;
  at: number;
  entry: Entry;
}

const parsed = <Entry>(rows: Dated<string>[]): Dated<Entry>[] =>
  rows.map((row) => ({ ...row, entry: JSON.parse(row.entry) }));

export function addEntry(db: Db, owner: string, at: number, entry: { type: string }): void {
  db.sql('INSERT INTO history (owner, at, entry) VALUES (?, ?, ?)').run(owner, at, JSON.stringify(entry));
}

export const entriesOf = <Entry>(db: Db, owner: string): Dated<Entry>[] =>
  parsed(db.sql<Dated<string>>('SELECT owner, at, entry FROM history WHERE owner = ? ORDER BY id').all(owner));

/** Newest first. */
export const recentEntries = <Entry>(db: Db, limit: number): Dated<Entry>[] =>
  parsed(db.sql<Dated<string>>('SELECT owner, at, entry FROM history ORDER BY id DESC LIMIT ?').all(limit));

export function addUserMessage(db: Db, owner: string, text: string): void {
  db.sql('INSERT INTO user_messages (owner, text) VALUES (?, ?)').run(owner, text);
}

/** Oldest first. */
export const userMessages = (db: Db, owner: string): string[] =>
  db.sql<string>('SELECT text FROM user_messages WHERE owner = ? ORDER BY id').pluck().all(owner);

export function forgetUserMessages(db: Db, owner: string): void {
  db.sql('DELETE FROM user_messages WHERE owner = ?').run(owner);
}

export interface ArchivedNote {
  launch: string;
  at: number;
  text: string;
}

export function archiveNote(db: Db, owner: string, { launch, at, text }: ArchivedNote): void {
  db.sql('REPLACE INTO notes VALUES (?, ?, ?, ?)').run(launch, owner, Math.round(at), text);
}

export const latestNote = (db: Db, owner: string): ArchivedNote | undefined =>
  db.sql<ArchivedNote>('SELECT launch, at, text FROM notes WHERE owner = ? ORDER BY at DESC LIMIT 1').get(owner);

export interface RestorePoint {
  n: number;
  at: number;
  label: string;
  ref: string;
  commit: string;
  head: string | null;
  /** Null where HEAD was detached. Points of format 1 have none. */
  branch?: string | null | undefined;
  /** Files that were too large or too many to save. */
  skipped: string[];
  /** Files that git ignored at an earlier point and no longer does. */
  exposed?: string[];
}

export function addRestorePoint(db: Db, owner: string, workspace: string, point: RestorePoint): void {
  db.sql('REPLACE INTO restore_points VALUES (?, ?, ?, ?, ?)').run(
    owner,
    point.n,
    workspace,
    point.at,
    JSON.stringify(point),
  );
}

export const restorePointsOf = (db: Db, owner: string): RestorePoint[] =>
  db
    .sql<string>('SELECT point FROM restore_points WHERE owner = ? ORDER BY n')
    .pluck()
    .all(owner)
    .map((json) => JSON.parse(json));

/** The point at which the latest job began. A session that was done can be given another. */
export const startPointOf = (points: RestorePoint[]): RestorePoint | undefined =>
  points.findLast(({ label }) => label === 'start');

export const workspacesWithPointsBefore = (db: Db, before: number): string[] =>
  db.sql<string>('SELECT DISTINCT workspace FROM restore_points WHERE at < ?').pluck().all(before);

export function deleteRestorePoints(db: Db, workspace: string, before: number): void {
  db.sql('DELETE FROM restore_points WHERE workspace = ? AND at < ?').run(workspace, before);
}

function deleteHistoryOf(db: Db, owner: string): void {
  for (const table of ['history', 'user_messages', 'notes']) db.sql(`DELETE FROM ${table} WHERE owner = ?`).run(owner);
}

/** Forgets readings, and the sessions and tasks that ended, earlier than `before`. */
export function pruneHistory(db: Db, before: number): void {
  db.transaction(() => {
    db.sql('DELETE FROM readings WHERE at < ?').run(before);
    for (const table of ['sessions', 'tasks', 'batches']) {
      const ids = db.sql<string>(`DELETE FROM ${table} WHERE ended_at < ? RETURNING id`).pluck().all(before);
      for (const id of ids) deleteHistoryOf(db, id);
    }
  });
}
