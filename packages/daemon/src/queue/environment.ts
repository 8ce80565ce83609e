import { join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { envFile } from '@aiq/store/env-file';
import type { Paths } from '@aiq/store/paths';
import { taskDir } from '@aiq/store/task-files';
import type { Services } from '../runtime/services.ts';

export const taskEnvFile = (paths: Paths, id: string) => envFile(join(taskDir(paths, id), 'env.json'));

/** The daemon's own stands in for a file that is gone. */
export const taskEnv = ({ pool, userEnv }: Services, id: string): Env => taskEnvFile(pool.paths, id).read() ?? userEnv;
