import { EventEmitter } from 'node:events';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '@aiq/core/time';
import { loadSettings, openPool } from '@aiq/pool/pool';
import type { Env } from '@aiq/providers/provider';
import { takeLock } from '@aiq/store/database';
import { foreignVersion } from '@aiq/store/meta';
import { serveApi } from './api/server.ts';
import type { Daemon, DaemonEvents, Services } from './daemon.ts';
import { daemonEnv } from './environment.ts';
import { startHousekeeping } from './housekeeping.ts';
import { installRuntime } from './install.ts';
import { openLog } from './log.ts';
import { startHeartbeat } from './notifier.ts';
import { keepAwake } from './os/awake.ts';
import { startPolling } from './poller.ts';
import { createQueue } from './queue/runner.ts';
import { recordPulse } from './report/downtime.ts';
import { createSupervisor } from './sessions/supervisor.ts';
import { serveDashboard } from './web/listen.ts';

const PULSE_MS = 2 * SECOND;
/** A daemon that is on its way out frees the lock within this time. */
const LOCK_WAIT_MS = 1500;

/** Returns a function that takes in what other processes have changed. A broken config leaves the last good one. */
function followChanges({ pool, log, events }: Services): () => void {
  const configStamp = () => statSync(pool.paths.config, { throwIfNoEntry: false })?.mtimeMs;
  let seen = { config: configStamp(), database: foreignVersion(pool.db) };
  return () => {
    const last = seen;
    seen = { config: configStamp(), database: foreignVersion(pool.db) };
    try {
      if (seen.config !== last.config) Object.assign(pool, loadSettings(pool.paths.config));
    } catch {
      log.warn('the config has an error, so the last good one stays in use; `aiq doctor` names it');
    }
    if (seen.config !== last.config || seen.database !== last.database) events.emit('accounts');
  };
}

/** Runs the daemon until it is stopped. Returns 'taken' at once if the data folder has one already. */
export async function runDaemon(env: Env): Promise<'user' | 'signal' | 'taken'> {
  const pool = openPool(env);
  const { paths } = pool;
  const lock = takeLock(join(paths.data, 'daemon.lock'), LOCK_WAIT_MS);
  if (!lock) return 'taken';
  installRuntime(paths);
  writeFileSync(paths.pid, `${process.pid}\n`, { mode: 0o600 });

  const log = await openLog(paths);
  // Sessions outlive any one mistake: state is saved at each step, and the pulse takes up whatever was dropped.
  process.on('uncaughtException', (err) => log.error({ err }, 'an error was not handled'));
  const events = new EventEmitter<DaemonEvents>().setMaxListeners(0);
  events.on('accounts', () => events.emit('change'));
  const userEnv = daemonEnv(paths, env);
  const awake = keepAwake(userEnv);
  const wakeful = new Set<string>();
  const wantAwake = (part: string, wanted: boolean) => {
    wakeful[wanted ? 'add' : 'delete'](part);
    awake.set(wakeful.size > 0);
  };
  const services: Services = { pool, log, events, userEnv, wantAwake };

  let stop: Daemon['stop'] = () => {};
  const stopped = new Promise<'user' | 'signal'>((resolve) => {
    stop = resolve;
  });
  const daemon: Daemon = {
    ...services,
    sessions: createSupervisor(services),
    queue: createQueue(services),
    url: null,
    refresh: followChanges(services),
    stop,
  };
  process.on('SIGINT', () => stop('user'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => stop('signal'));

  daemon.sessions.recover();
  daemon.queue.recover();
  await serveDashboard(daemon);
  const server = await serveApi(daemon);
  startPolling(daemon);
  startHousekeeping(daemon);
  startHeartbeat(daemon);
  events.on('pulse', daemon.refresh);
  // Last, since on a full disk it throws, and would keep later listeners from running.
  events.on('pulse', () => recordPulse(pool));
  const pulse = setInterval(() => events.emit('pulse'), PULSE_MS);
  log.info({ pid: process.pid }, 'started');

  const by = await stopped;
  clearInterval(pulse);
  if (by === 'user') rmSync(paths.pid, { force: true });
  await new Promise(setImmediate);
  server.close();
  await Promise.all([daemon.sessions.close(), daemon.queue.close()]);
  log.info({ by }, 'stopped');
  // The lock must be held until the process ends, and so must stay reachable.
  process.on('exit', lock.release);
  return by;
}
