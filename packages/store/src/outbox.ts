import type { Db } from './database.ts';

/** An action that was decided and saved, and is not known to be done. */
export interface Pending<Action> {
  id: number;
  owner: string;
  action: Action;
}

export function addPending<Action>(db: Db, owner: string, action: Action): Pending<Action> {
  const { lastInsertRowid } = db
    .sql('INSERT INTO outbox (owner, action) VALUES (?, ?)')
    .run(owner, JSON.stringify(action));
  return { id: Number(lastInsertRowid), owner, action };
}

export const listPending = <Action>(db: Db): Pending<Action>[] =>
  db
    .sql<Pending<string>>('SELECT * FROM outbox ORDER BY id')
    .all()
    .map((row) => ({ ...row, action: JSON.parse(row.action) }));

export function deletePending(db: Db, id: number): void {
  db.sql('DELETE FROM outbox WHERE id = ?').run(id);
}
