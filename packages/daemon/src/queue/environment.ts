import { join } from 'node:path';
import type { Env } from '@aiq/providers/provider';
import type { Paths } from '@aiq/store/paths';
import type { Services } from '../daemon.ts';
import { envFile } from '../env-file.ts';
import { taskDir } from './files.ts';

export const taskEnvFile = (paths: Paths, id: string) => envFile(join(taskDir(paths, id), 'env.json'));

/** The daemon's own stands in for a file that is gone. */
export const taskEnv = ({ pool, userEnv }: Services, id: string): Env => taskEnvFile(pool.paths, id).read() ?? userEnv;
