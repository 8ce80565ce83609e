import { existsSync, readdirSync, rmSync } from 'node:fs';
import { DAY } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { taskById } from '@aiq/store/tasks';
import { taskDir, tasksDir } from './files.ts';

/** As long as the task's restore points last. */
const LOG_LIFE_MS = 30 * DAY;

/** Removes the folders of tasks that ended long ago, and of any that a crash kept from being added. */
export function removeOldLogs({ db, paths }: Pool, now: number): void {
  if (!existsSync(tasksDir(paths))) return;
  for (const id of readdirSync(tasksDir(paths))) {
    const record = taskById(db, id);
    if (record ? (record.task.end?.at ?? now) < now - LOG_LIFE_MS : /^[\da-f]{8}$/.test(id))
      rmSync(taskDir(paths, id), { recursive: true, force: true });
  }
}
