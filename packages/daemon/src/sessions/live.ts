import { join } from 'node:path';
import type { Env } from '@aiq/os/env';
import { allowedAcross } from '@aiq/pool/workspace-rules';
import type { Config } from '@aiq/store/config';
import { envFile } from '@aiq/store/env-file';
import type { Paths } from '@aiq/store/paths';
import type { SessionRecord, SessionSpec } from '@aiq/store/sessions';
import type { PointPlace } from '../runtime/restore-points.ts';

/** A session that the daemon is looking after. `state` and `runtime` are what was last saved. */
export interface Live extends SessionRecord {
  id: string;
  spec: SessionSpec;
  /** The environment of the command that started it. */
  env: Env;
  /** As of the last look at the panes. */
  userPresent?: boolean;
}

/** The only accounts that may see the session's workspace and the folders that its native flags add, or null for all. */
export const allowedFor = (config: Config, { spec, env }: Live): string[] | null =>
  allowedAcross(config, spec.cwd, [...spec.folders, ...(spec.worktree ? [spec.worktree.checkout] : [])], env);

export const launchDir = (paths: Paths, token: string): string => join(paths.launches, token);

export const sessionEnvFile = (paths: Paths, id: string) => envFile(join(paths.sessions, `${id}.json`));

export const screensDir = (paths: Paths): string => join(paths.data, 'screens');

export const pointPlaceOf = ({ id, state, spec, env }: Live): PointPlace => ({
  owner: id,
  workspace: state.workspace,
  checkout: spec.worktree?.checkout,
  env,
});
