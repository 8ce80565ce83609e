import { itemGoal } from '@aiq/core/batch/items';
import { itemOf } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import { queueOrder, type Task } from '@aiq/core/task/state';
import { batchSpec, itemText, selectBatches } from './batches.ts';
import type { Db } from './database.ts';
import { readMeta, writeMeta } from './meta.ts';

export interface TaskRecord {
  task: Task;
  goal: string;
}

const selectFrom = (db: Db, rest: string, ...values: unknown[]): TaskRecord[] =>
  db
    .sql<{ state: string; goal: string }>(`SELECT state, goal FROM tasks ${rest}`)
    .all(...values)
    .map(({ state, goal }) => ({ task: JSON.parse(state), goal }));

const select = (db: Db, rest: string, ...values: unknown[]): TaskRecord[] =>
  selectFrom(db, `JOIN task_goals USING (id) ${rest}`, ...values);

export function insertTask(db: Db, { task, goal }: TaskRecord): void {
  db.transaction(() => {
    db.sql('INSERT INTO tasks VALUES (?, ?, ?)').run(task.id, task.end?.at ?? null, JSON.stringify(task));
    db.sql('INSERT INTO task_goals VALUES (?, ?)').run(task.id, goal);
  });
}

export function saveTask(db: Db, task: Task): void {
  db.sql('UPDATE tasks SET ended_at = ?, state = ? WHERE id = ?').run(
    task.end?.at ?? null,
    JSON.stringify(task),
    task.id,
  );
}

export const taskById = (db: Db, id: string): TaskRecord | undefined => select(db, 'WHERE id = ?', id)[0];

export function goalOf(db: Db, id: string): string {
  const item = itemOf(id);
  if (!item) return taskById(db, id)?.goal ?? '';
  const { goal, plan } = batchSpec(db, item.batch);
  return itemGoal(goal, itemText(db, item.batch, item.n), plan);
}

/** Leaves out the tasks of batches' items, which have the batch's id and their number. */
const NO_ITEM = "instr(id, '_') = 0";

const OPEN =
  "INDEXED BY tasks_open JOIN task_goals USING (id) WHERE ended_at IS NULL AND (state ->> '$.wait.kind' IS 'behind') = ?";

/** In the order in which they get their turn. Of those that wait behind others, only the `mostBehind` oldest. */
export const openTasks = (db: Db, mostBehind = -1): TaskRecord[] =>
  [0, 1]
    .flatMap((behind) => selectFrom(db, `${OPEN} ORDER BY tasks.rowid LIMIT ?`, behind, behind ? mostBehind : -1))
    .sort((a, b) => queueOrder(a.task, b.task));

/** Newest first. A negative `limit` gives all. */
export const finishedTasks = (db: Db, limit: number): TaskRecord[] =>
  select(db, `WHERE ended_at IS NOT NULL AND ${NO_ITEM} ORDER BY ended_at DESC LIMIT ?`, limit);

/** What the queue's commands need to know of a task or a batch to name it. */
type Named = Pick<Task, 'id' | 'end'>;

function namedBy(db: Db, where: string, ...values: unknown[]): Named[] {
  return [
    ...select(db, `WHERE ${NO_ITEM} AND ${where}`, ...values).map(({ task }) => task),
    ...selectBatches(db, `WHERE ${where}`, ...values).map(({ batch }) => batch),
  ];
}

/** The id of the task or batch that a user means by an id, by the start of one, or by `.` for the one in `workspace`. */
export function resolveTask(db: Db, target: string, workspace: string): string {
  const name = target.trim().toLowerCase();
  const here = () => {
    const open = namedBy(db, "ended_at IS NULL AND state ->> 'workspace' = ? LIMIT 2", workspace);
    if (open.length > 0) return open;
    const ended = namedBy(db, "state ->> 'workspace' = ? ORDER BY ended_at DESC LIMIT 1", workspace);
    return ended.sort((a, b) => (b.end?.at ?? 0) - (a.end?.at ?? 0)).slice(0, 1);
  };
  const [found, other] =
    name === '.' ? here() : name === '' ? [] : namedBy(db, "id >= ? AND id < ? || 'z' LIMIT 2", name, name);
  if (found && !other) return found.id;
  const what = name === '.' ? `in ${workspace}` : `"${target}"`;
  throw new UserError(`There is ${found ? 'more than one' : 'no'} task ${what}. \`aiq queue list\` shows their ids.`);
}

export const isQueuePaused = (db: Db): boolean => readMeta(db, 'queue-paused') ?? false;

export const setQueuePaused = (db: Db, paused: boolean): void => writeMeta(db, 'queue-paused', paused || undefined);
