import { join } from 'node:path';
import { itemOf } from '@aiq/core/batch/state';
import type { Env } from '@aiq/os/env';
import { itemText } from '@aiq/store/batches';
import { envFile } from '@aiq/store/env-file';
import type { Paths } from '@aiq/store/paths';
import { taskDir } from '@aiq/store/task-files';
import type { Services } from '../runtime/services.ts';

export const taskEnvFile = (paths: Paths, id: string) => envFile(join(taskDir(paths, id), 'env.json'));

/** The daemon's own stands in for a file that is gone. */
export function taskEnv({ pool, userEnv }: Services, id: string): Env {
  const item = itemOf(id);
  const env = taskEnvFile(pool.paths, item?.batch ?? id).read() ?? userEnv;
  return item ? { ...env, AIQ_ITEM: itemText(pool.db, item.batch, item.n) } : env;
}
