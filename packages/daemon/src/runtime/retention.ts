/** Removes what is too old to be wanted. */

import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { batchById } from '@aiq/store/batches';
import { deleteRestorePoints, pruneHistory, workspacesWithPointsBefore } from '@aiq/store/history';
import { taskDir, tasksDir } from '@aiq/store/task-files';
import { taskById } from '@aiq/store/tasks';
import { expireRestorePoints } from '@aiq/workspace/git/restore-points';
import { screensDir } from '../sessions/live.ts';
import type { Services } from './services.ts';

/** Of restore points, saved screens and the logs of tasks. */
const FILES_LIFE_MS = 30 * DAY;
/** A year and a margin, so that last year's report can still be read. */
const HISTORY_LIFE_MS = 400 * DAY;

/** Also removes the folder of a task that a crash kept from being added. */
function removeTaskFolders({ db, paths }: Pool, before: number): void {
  for (const id of existsSync(tasksDir(paths)) ? readdirSync(tasksDir(paths)) : []) {
    const task = taskById(db, id)?.task ?? batchById(db, id)?.batch;
    if (task ? task.end && task.end.at < before : /^[\da-f]{8}$/.test(id))
      rmSync(taskDir(paths, id), { recursive: true, force: true });
  }
}

async function prune({ pool, log, userEnv }: Services): Promise<void> {
  const before = Date.now() - FILES_LIFE_MS;
  pruneHistory(pool.db, Date.now() - HISTORY_LIFE_MS);
  removeTaskFolders(pool, before);
  const screens = screensDir(pool.paths);
  for (const name of existsSync(screens) ? readdirSync(screens) : [])
    if (statSync(join(screens, name)).mtimeMs < before) rmSync(join(screens, name));
  for (const workspace of workspacesWithPointsBefore(pool.db, before)) {
    await expireRestorePoints(workspace, userEnv, before).catch((err) =>
      log.warn({ err }, 'could not expire restore points'),
    );
    deleteRestorePoints(pool.db, workspace, before);
  }
}

export function startRetention(services: Services): void {
  services.events.every(6 * HOUR, () => prune(services).catch((err) => services.log.warn({ err }, 'could not prune')));
}
