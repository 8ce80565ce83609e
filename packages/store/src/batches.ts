import type { ItemState } from '@aiq/core/batch/protocol';
import type { Batch } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import { clip } from '@aiq/core/text';
import type { Db } from './database.ts';

export interface BatchRecord {
  batch: Batch;
  goal: string;
}

export interface ItemRow {
  n: number;
  item: string;
  /** Never `running`, which only the batch's own state tells. */
  state: ItemState;
  commit: string | null;
  reason: string | null;
}

export const selectBatches = (db: Db, rest: string, ...values: unknown[]): BatchRecord[] =>
  db
    .sql<{ state: string; goal: string }>(`SELECT state, goal FROM batches JOIN batch_specs USING (id) ${rest}`)
    .all(...values)
    .map(({ state, goal }) => ({ batch: JSON.parse(state), goal }));

export const batchById = (db: Db, id: string): BatchRecord | undefined => selectBatches(db, 'WHERE id = ?', id)[0];

export const openBatches = (db: Db): BatchRecord[] => selectBatches(db, 'WHERE ended_at IS NULL');

/** Newest first. A negative `limit` gives all. */
export const finishedBatches = (db: Db, limit: number): BatchRecord[] =>
  selectBatches(db, 'WHERE ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ?', limit);

export function insertBatch(db: Db, { batch, goal }: BatchRecord, items: string[], plan: string | null): void {
  db.transaction(() => {
    db.sql('INSERT INTO batches VALUES (?, NULL, ?)').run(batch.id, JSON.stringify(batch));
    db.sql('INSERT INTO batch_specs VALUES (?, ?, ?)').run(batch.id, goal, plan);
    for (const [index, item] of items.entries())
      db.sql('INSERT INTO batch_items (batch, n, item) VALUES (?, ?, ?)').run(batch.id, index + 1, item);
  });
}

export function saveBatch(db: Db, batch: Batch): void {
  db.sql('UPDATE batches SET ended_at = ?, state = ? WHERE id = ?').run(
    batch.end?.at ?? null,
    JSON.stringify(batch),
    batch.id,
  );
}

export const batchSpec = (db: Db, id: string): { goal: string; plan: string | null } =>
  db.sql<{ goal: string; plan: string | null }>('SELECT goal, plan FROM batch_specs WHERE id = ?').get(id) ?? {
    goal: '',
    plan: null,
  };

const SELECT_ITEMS = 'SELECT n, item, state, commit_id AS "commit", reason FROM batch_items WHERE batch = ?';

export const itemsOf = (db: Db, batch: string): ItemRow[] => db.sql<ItemRow>(`${SELECT_ITEMS} ORDER BY n`).all(batch);

export const itemRow = (db: Db, batch: string, n: number): ItemRow | undefined =>
  db.sql<ItemRow>(`${SELECT_ITEMS} AND n = ?`).get(batch, n);

/** The first letter of each item's stored state, in the items' order. */
export const itemInitials = (db: Db, batch: string): string[] =>
  db.sql<string>('SELECT substr(state, 1, 1) FROM batch_items WHERE batch = ? ORDER BY n').pluck().all(batch);

export interface ItemSearch {
  /** A state, `flagged` for those that are not parked and have a reason, or the empty string for any. */
  state: string;
  /** In the item or in its reason. */
  text: string;
  running: number[];
}

/** The numbers of the items that fit. */
export const searchItems = (db: Db, batch: string, { state, text, running }: ItemSearch): number[] =>
  db
    .sql<number>(
      `SELECT n FROM batch_items WHERE batch = @batch
         AND CASE @state WHEN '' THEN 1 WHEN 'flagged' THEN reason IS NOT NULL AND state != 'parked'
           ELSE @state = iif(n IN (SELECT value FROM json_each(@running)), 'running', state) END
         AND (@text = '' OR instr(lower(item), lower(@text)) OR instr(lower(reason), lower(@text)))
       ORDER BY n`,
    )
    .pluck()
    .all({ batch, state, text, running: JSON.stringify(running) });

export const itemText = (db: Db, batch: string, n: number): string =>
  db.sql<string>('SELECT item FROM batch_items WHERE batch = ? AND n = ?').pluck().get(batch, n) ?? '';

/** The item in one line, for a commit's message or a log. */
export const itemTitle = (db: Db, batch: string, n: number): string =>
  clip(itemText(db, batch, n).split('\n')[0] ?? '', 200);

/** The number of the item that has this text, or else this number. */
export function requireItem(db: Db, batch: string, name: string): number {
  const n = db
    .sql<number>('SELECT n FROM batch_items WHERE batch = ? AND ? IN (item, CAST(n AS TEXT)) ORDER BY item = ? DESC')
    .pluck()
    .get(batch, name, name);
  if (n !== undefined) return n;
  throw new UserError(`${batch} has no item "${name}". \`aiq queue show ${batch}\` has their numbers.`);
}

export function settleItem(db: Db, batch: string, { n, state, commit, reason }: Omit<ItemRow, 'item'>): void {
  db.sql('UPDATE batch_items SET state = ?, commit_id = ?, reason = ? WHERE batch = ? AND n = ?').run(
    state,
    commit,
    reason,
    batch,
    n,
  );
}

export function addAnswer(db: Db, batch: string, n: number, text: string): void {
  db.sql("UPDATE batch_items SET answers = json_insert(answers, '$[#]', ?) WHERE batch = ? AND n = ?").run(
    text,
    batch,
    n,
  );
}

/** The answers that the item's task has yet to be given. */
export function takeAnswers(db: Db, batch: string, n: number): string[] {
  const answers = db.sql<string>('SELECT answers FROM batch_items WHERE batch = ? AND n = ?').pluck().get(batch, n);
  db.sql("UPDATE batch_items SET answers = '[]' WHERE batch = ? AND n = ?").run(batch, n);
  return JSON.parse(answers ?? '[]');
}
