import { toFormat2 } from './format-2.ts';
import type { Migration } from './migrate.ts';

/**
 * Step n takes a database from version n to n + 1. A released step never changes: add one, also when the shape of a
 * JSON column does. Times are epoch milliseconds.
 */
export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE accounts (id TEXT PRIMARY KEY, account TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE readings (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE ON UPDATE CASCADE,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    used_pct REAL NOT NULL,
    PRIMARY KEY (account, key, at)
  ) WITHOUT ROWID;

  -- A lease with a process lasts as long as that process. One without lasts until its owner gives it up.
  CREATE TABLE leases (
    owner TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE ON UPDATE CASCADE,
    kind TEXT NOT NULL,
    process TEXT,
    since INTEGER NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE workspace_locks (workspace TEXT PRIMARY KEY, owner TEXT NOT NULL UNIQUE) WITHOUT ROWID;

  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    ended_at INTEGER,
    listed INTEGER NOT NULL DEFAULT 1
  );
  CREATE INDEX sessions_listed ON sessions (created_at) WHERE listed;
  CREATE INDEX sessions_by_workspace ON sessions (workspace, created_at);
  -- Apart, because a spec can be large and never changes, while a state changes with every event.
  CREATE TABLE session_specs (id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, spec TEXT NOT NULL);
  CREATE TABLE session_states (
    id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    state TEXT NOT NULL,
    runtime TEXT NOT NULL
  );

  CREATE TABLE tasks (id TEXT PRIMARY KEY, ended_at INTEGER, state TEXT NOT NULL);
  CREATE INDEX tasks_by_end ON tasks (ended_at);
  CREATE TABLE task_goals (id TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE, goal TEXT NOT NULL);

  -- Below, an owner is a session's or a task's id.
  CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, action TEXT NOT NULL);

  CREATE TABLE history (id INTEGER PRIMARY KEY, owner TEXT NOT NULL, at INTEGER NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX history_by_owner ON history (owner, id);

  CREATE TABLE user_messages (id INTEGER PRIMARY KEY, owner TEXT NOT NULL, text TEXT NOT NULL);
  CREATE INDEX user_messages_by_owner ON user_messages (owner, id);

  CREATE TABLE notes (launch TEXT PRIMARY KEY, owner TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL);
  CREATE INDEX notes_by_owner ON notes (owner, at);

  CREATE TABLE restore_points (
    owner TEXT NOT NULL,
    n INTEGER NOT NULL,
    workspace TEXT NOT NULL,
    at INTEGER NOT NULL,
    point TEXT NOT NULL,
    PRIMARY KEY (owner, n)
  ) WITHOUT ROWID;
  CREATE INDEX restore_points_by_age ON restore_points (at);
  `,
  toFormat2,
];
