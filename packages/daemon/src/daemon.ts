import type { EventEmitter } from 'node:events';
import type { Pool } from '@aiq/pool/pool';
import type { Env } from '@aiq/providers/provider';
import type { Logger } from 'pino';
import type { Queue } from './queue/runner.ts';
import type { Supervisor } from './sessions/supervisor.ts';

export interface DaemonEvents {
  /** Quota, logins, leases or the config changed. Names the account where only one did. */
  accounts: [account?: string];
  /** Anything that a user could see changed. */
  change: [];
  /** Every two seconds, for backstops and for deadlines that the machine slept through. */
  pulse: [];
}

/** What every part of the daemon works with. */
export interface Services {
  /** Its settings are replaced when the config file changes. */
  pool: Pool;
  /** Takes no prompts, code, command lines or environment. */
  log: Logger;
  events: EventEmitter<DaemonEvents>;
  /** The environment for calls that belong to no session: the daemon's own, with the latest session's PATH and network. */
  userEnv: Env;
  /** The machine is kept awake while any part wants it so. */
  wantAwake(part: string, wanted: boolean): void;
}

export interface Daemon extends Services {
  sessions: Supervisor;
  queue: Queue;
  /** The dashboard's address. */
  url: string | null;
  /** Takes in what other processes have changed in the database and the config. */
  refresh(): void;
  /** A daemon that the user stopped is not started again by hooks. */
  stop(by: 'user' | 'signal'): void;
}
