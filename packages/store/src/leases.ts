import type { LeaseKind } from '@aiq/core/account';
import type { Db } from './database.ts';

export interface Lease {
  owner: string;
  account: string;
  kind: LeaseKind;
  /** The process whose death ends the lease. */
  process: { pid: number; start: string } | null;
  since: number;
}

export const listLeases = (db: Db): Lease[] =>
  db
    .sql<Omit<Lease, 'process'> & { process: string | null }>('SELECT * FROM leases')
    .all()
    .map((row) => ({ ...row, process: row.process === null ? null : JSON.parse(row.process) }));

/** An owner has one lease at a time. */
export function saveLease(db: Db, { owner, account, kind, process, since }: Lease): void {
  db.sql('REPLACE INTO leases VALUES (?, ?, ?, ?, ?)').run(
    owner,
    account,
    kind,
    process && JSON.stringify(process),
    since,
  );
}

export function deleteLease(db: Db, owner: string): void {
  db.sql('DELETE FROM leases WHERE owner = ?').run(owner);
}

export interface WorkspaceLock {
  workspace: string;
  owner: string;
  /** Stays the same when the folder is renamed. */
  identity: string | null;
}

export const workspaceLocks = (db: Db): WorkspaceLock[] => db.sql<WorkspaceLock>('SELECT * FROM workspace_locks').all();

export const holdsWorkspace = (db: Db, owner: string): boolean =>
  db.sql('SELECT 1 FROM workspace_locks WHERE owner = ?').get(owner) !== undefined;

/** Throws if another owner has the workspace. */
export function lockWorkspace(db: Db, { workspace, owner, identity }: WorkspaceLock): void {
  db.sql('INSERT INTO workspace_locks VALUES (?, ?, ?)').run(workspace, owner, identity);
}

export function unlockWorkspace(db: Db, owner: string): void {
  db.sql('DELETE FROM workspace_locks WHERE owner = ?').run(owner);
}
