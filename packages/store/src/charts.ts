/** What the dashboard draws. */
import type { Db } from './database.ts';
import type { ArchivedNote, Dated } from './history.ts';

/** A window's readings since `since`, with the last one before, which says where the line starts. */
export const readingsSince = (db: Db, account: string, key: string, since: number): [at: number, usedPct: number][] =>
  db
    .sql<[number, number]>(
      `SELECT at, used_pct FROM readings WHERE account = @account AND key = @key AND at >= coalesce(
         (SELECT max(at) FROM readings WHERE account = @account AND key = @key AND at <= @since), @since) ORDER BY at`,
    )
    .raw()
    .all({ account, key, since });

export const sessionsSince = (db: Db, since: number): { id: string; workspace: string }[] =>
  db
    .sql<{ id: string; workspace: string }>('SELECT id, workspace FROM sessions WHERE ended_at IS NULL OR ended_at > ?')
    .all(since);

/** An owner's entries from the state that it was in at `since`, without their checks' output. */
export const entriesSince = <Entry>(db: Db, owner: string, since: number): Dated<Entry>[] =>
  db
    .sql<Dated<string>>(
      `SELECT owner, at, json_remove(entry, '$.output') AS entry FROM history WHERE owner = @owner AND id >= coalesce(
         (SELECT id FROM history WHERE owner = @owner AND at <= @since AND entry ->> 'type' = 'state'
          ORDER BY id DESC LIMIT 1), 0) ORDER BY id`,
    )
    .all({ owner, since })
    .map((row) => ({ ...row, entry: JSON.parse(row.entry) }));

/** Changes whenever the owner's history grows. */
export const lastEntryId = (db: Db, owner: string): number =>
  db.sql<number | null>('SELECT max(id) FROM history WHERE owner = ?').pluck().get(owner) ?? 0;

type Opening = Record<'task' | 'checkout' | 'branch', string | null>;

/** The start of a session's task, and the user's checkout if the session works in a worktree of it. */
export const sessionOpening = (db: Db, id: string, length: number): Opening =>
  db
    .sql<Opening>(
      `SELECT substr(spec ->> 'task', 1, ?) AS task, checkout, spec ->> '$.worktree.branch' AS branch
       FROM sessions JOIN session_specs USING (id) WHERE id = ?`,
    )
    .get(length, id) ?? { task: null, checkout: null, branch: null };

/** Newest first. */
export const notesOf = (db: Db, owner: string, limit: number): ArchivedNote[] =>
  db.sql<ArchivedNote>('SELECT launch, at, text FROM notes WHERE owner = ? ORDER BY at DESC LIMIT ?').all(owner, limit);
