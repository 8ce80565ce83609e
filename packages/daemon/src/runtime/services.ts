import { keepAwake, keepWslRunning } from '@aiq/os/awake';
import type { Env } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import { DaemonEvents } from './events.ts';
import type { Log } from './log.ts';
import type { RestorePoints } from './restore-points.ts';
import { createRestorePoints } from './restore-points.ts';
import type { Retries } from './retries.ts';
import { createRetries } from './retries.ts';
import { createUserEnv } from './user-env.ts';

/** What every part of the daemon works with. */
export interface Services {
  /** Its settings are replaced when the config file changes. */
  pool: Pool;
  /** Takes no prompts, code, command lines or environment. */
  log: Log;
  events: DaemonEvents;
  retries: Retries;
  restorePoints: RestorePoints;
  /** The environment for calls that belong to no session. It changes in place. */
  userEnv: Env;
  /** Tells `userEnv` of the newest open session's environment, or that there is no session. */
  followUser(env: Env | undefined): void;
  followCommand(env: Env): void;
  /** The machine is kept awake while any part wants it so. */
  wantAwake(part: string, wanted: boolean): void;
}

export function createServices(pool: Pool, log: Log): Services {
  const events = new DaemonEvents(log);
  events.on('accounts', () => events.emit('change'));
  const user = createUserEnv(pool);
  const awake = keepAwake(user.userEnv);
  const wsl = keepWslRunning(user.userEnv);
  const wakeful = new Set<string>();
  let hasSession = false;
  // Sleep only pauses an idle session, but the end of WSL would end it.
  const holdMachine = () => {
    awake.set(wakeful.size > 0);
    wsl.set(wakeful.size > 0 || hasSession);
  };
  const wantAwake = (part: string, wanted: boolean) => {
    wakeful[wanted ? 'add' : 'delete'](part);
    holdMachine();
  };
  const followUser = (session: Env | undefined) => {
    user.followUser(session);
    hasSession = session !== undefined;
    holdMachine();
  };
  return {
    pool,
    log,
    events,
    retries: createRetries(events, log),
    restorePoints: createRestorePoints(pool.db, log),
    ...user,
    followUser,
    wantAwake,
  };
}
