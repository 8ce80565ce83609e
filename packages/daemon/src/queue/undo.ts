import type { Checked, Undone } from '@aiq/api/operations';
import { UserError } from '@aiq/core/errors';
import type { TaskEntry } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { addEntry } from '@aiq/store/history';
import { occupantOf } from '@aiq/workspace/occupancy';
import type { Services } from '../runtime/services.ts';

/** `current` gives the task as it is at that moment. */
export async function undoTask(
  { pool: { db }, restorePoints, events, userEnv }: Services,
  current: () => Task | undefined,
  { id, to, env }: Checked<'queue.undo'>,
): Promise<Undone> {
  function requireRest(): Task {
    const task = current();
    if (!task) throw new UserError(`There is no task "${id}".`);
    if (task.run || !(task.end || task.paused || task.halt))
      throw new UserError(
        `Task ${id} is at work, or about to be, so nothing was undone. \`aiq queue pause ${id}\` stops it.`,
      );
    const other = occupantOf(db, task.workspace, id)?.owner;
    if (other) throw new UserError(`Task or session ${other} is at work in ${task.workspace}, so nothing was undone.`);
    return task;
  }
  const place = { owner: id, workspace: requireRest().workspace, env: env ?? userEnv };
  const undone = await restorePoints.undo(place, to, () => void requireRest());
  const entry: TaskEntry = { type: 'task-command', command: 'undo', detail: `to restore point ${undone.to}` };
  addEntry(db, id, Date.now(), entry);
  events.emit('change');
  return undone;
}
