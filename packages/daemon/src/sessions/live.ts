import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { allowedAcross } from '@aiq/pool/workspace';
import type { Env } from '@aiq/providers/provider';
import type { Config } from '@aiq/store/config';
import { makePrivateDir, type Paths } from '@aiq/store/paths';
import type { SessionRecord, SessionSpec } from '@aiq/store/sessions';
import writeFileAtomic from 'write-file-atomic';

/** A session that the daemon is looking after. `state` and `runtime` are what was last saved. */
export interface Live extends SessionRecord {
  id: string;
  spec: SessionSpec;
  /** The environment of the command that started it. */
  env: Env;
}

/** The only accounts that may see the session's workspace and the folders that its native flags add, or null for all. */
export const allowedFor = (config: Config, { spec, env }: Live): string[] | null =>
  allowedAcross(config, spec.cwd, spec.folders, env);

export const launchDir = (paths: Paths, token: string): string => join(paths.launches, token);

/** The environment may hold secrets, so it has a file that can really be deleted, and no row in the database. */
const envFile = (paths: Paths, id: string): string => join(paths.sessions, `${id}.json`);

export function storeEnv(paths: Paths, id: string, env: Env): void {
  makePrivateDir(paths.sessions);
  writeFileAtomic.sync(envFile(paths, id), JSON.stringify(env), { mode: 0o600 });
}

export function storedEnv(paths: Paths, id: string): Env | undefined {
  try {
    return JSON.parse(readFileSync(envFile(paths, id), 'utf8'));
  } catch {
    return undefined;
  }
}

export const deleteEnv = (paths: Paths, id: string): void => rmSync(envFile(paths, id), { force: true });
