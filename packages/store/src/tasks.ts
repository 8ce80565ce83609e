import { UserError } from '@aiq/core/errors';
import { queueOrder, type Task } from '@aiq/core/task/state';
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

export const goalOf = (db: Db, id: string): string => taskById(db, id)?.goal ?? '';

const OPEN =
  "INDEXED BY tasks_open JOIN task_goals USING (id) WHERE ended_at IS NULL AND (state ->> '$.wait.kind' IS 'behind') = ?";

/** In the order in which they get their turn. Of those that wait behind others, only the `mostBehind` oldest. */
export const openTasks = (db: Db, mostBehind = -1): TaskRecord[] =>
  [0, 1]
    .flatMap((behind) => selectFrom(db, `${OPEN} ORDER BY tasks.rowid LIMIT ?`, behind, behind ? mostBehind : -1))
    .sort((a, b) => queueOrder(a.task, b.task));

/** Newest first. A negative `limit` gives all. */
export const finishedTasks = (db: Db, limit: number): TaskRecord[] =>
  select(db, 'WHERE ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ?', limit);

/** The task that a user means by an id, by the start of one, or by `.` for the one in `workspace`. */
export function resolveTask(db: Db, target: string, workspace: string): TaskRecord {
  const name = target.trim().toLowerCase();
  const here = () => {
    const open = openTasks(db).filter(({ task }) => task.workspace === workspace);
    return open.length > 0
      ? open
      : select(db, "WHERE state ->> 'workspace' = ? ORDER BY ended_at DESC LIMIT 1", workspace);
  };
  const [found, other] =
    name === '.' ? here() : name === '' ? [] : select(db, "WHERE id >= ? AND id < ? || 'z' LIMIT 2", name, name);
  if (found && !other) return found;
  const what = name === '.' ? `in ${workspace}` : `"${target}"`;
  throw new UserError(`There is ${found ? 'more than one' : 'no'} task ${what}. \`aiq queue list\` shows their ids.`);
}

export const isQueuePaused = (db: Db): boolean => readMeta(db, 'queue-paused') ?? false;

export const setQueuePaused = (db: Db, paused: boolean): void => writeMeta(db, 'queue-paused', paused || undefined);
