/** A task's environment may hold secrets, so it has an owner-only file that goes when the task ends. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@aiq/providers/provider';
import { makePrivateDir, type Paths } from '@aiq/store/paths';
import writeFileAtomic from 'write-file-atomic';
import type { Services } from '../daemon.ts';
import { portableEnv } from '../environment.ts';
import { taskDir } from './files.ts';

const envFile = (paths: Paths, id: string): string => join(taskDir(paths, id), 'env.json');

export function storeTaskEnv(paths: Paths, id: string, env: Env): void {
  makePrivateDir(taskDir(paths, id));
  writeFileAtomic.sync(envFile(paths, id), JSON.stringify(portableEnv(env)), { mode: 0o600 });
}

/** The daemon's own stands in for a file that is gone. */
export function taskEnv({ pool, userEnv }: Services, id: string): Env {
  try {
    return JSON.parse(readFileSync(envFile(pool.paths, id), 'utf8'));
  } catch {
    return userEnv;
  }
}

export const deleteTaskEnv = (paths: Paths, id: string): void => rmSync(envFile(paths, id), { force: true });
