import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Handlers } from '@aiq/api/operations';
import { API_VERSION } from '@aiq/api/protocol';
import { conversationReader } from '@aiq/api/report/conversation';
import { recordPulse } from '@aiq/api/report/downtime';
import { sessionDiff, sessionReport } from '@aiq/api/report/session-report';
import type { Env } from '@aiq/os/env';
import { runTool } from '@aiq/os/tool';
import { loadSettings, openPool } from '@aiq/pool/pool';
import { takeLock } from '@aiq/store/lock';
import { foreignVersion } from '@aiq/store/meta';
import { loadRedaction } from '@aiq/workspace/redact';
import { redactDocument } from '@aiq/workspace/redact-document';
import { accountHandlers } from './accounts.ts';
import { serveApi } from './api-server.ts';
import { installRuntime } from './install.ts';
import { createOperations } from './operations.ts';
import { startPolling } from './poller.ts';
import { withPreflight } from './preflight.ts';
import { queueHandlers } from './queue/operations.ts';
import { createQueue } from './queue/queue.ts';
import { PULSE_MS } from './runtime/events.ts';
import { keepInPlace } from './runtime/keep-files.ts';
import { openLog } from './runtime/log.ts';
import { startHeartbeat } from './runtime/notifier.ts';
import { startRetention } from './runtime/retention.ts';
import type { Services } from './runtime/services.ts';
import { createServices } from './runtime/services.ts';
import { sessionHandlers } from './sessions/operations.ts';
import { createSupervisor } from './sessions/supervisor.ts';
import { signInLink } from './web/links.ts';
import { loadSite, serveDashboard } from './web/listen.ts';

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
  let lock = takeLock(paths.lock, LOCK_WAIT_MS);
  if (!lock) return 'taken';
  const writePid = () => writeFileSync(paths.pid, `${process.pid}\n`, { mode: 0o600 });
  installRuntime(paths);
  writePid();

  const log = await openLog(paths);
  // Sessions outlive any one mistake: state is saved at each step, and the pulse takes up whatever was dropped.
  process.on('uncaughtException', (err) => log.error({ err }, 'an error was not handled'));
  const services = createServices(pool, log);
  const { events } = services;
  // A daemon that the user stopped is not started again by hooks.
  let stop = (_by: 'user' | 'signal') => {};
  const stopped = new Promise<'user' | 'signal'>((resolve) => (stop = resolve));
  process.on('SIGINT', () => stop('user'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => stop('signal'));

  // A daemon whose data folder was removed has nothing left to look after, and must not bring the folder back.
  events.on('pulse', () => existsSync(paths.data) || process.exit(1));
  events.on('pulse', () => {
    if (!lock?.isLost()) return;
    lock.release();
    lock = takeLock(paths.lock, 0) ?? process.exit(1);
  });
  keepInPlace(services, paths.pid, writePid);
  keepInPlace(services, join(paths.hooks, 'event.sh'), () => installRuntime(paths));

  const sessions = createSupervisor(services);
  const queue = createQueue(services);
  let url: string | null = null;
  const handlers: Handlers = {
    'daemon.status': () => ({ version: API_VERSION, pid: process.pid, url, trouble: services.retries.trouble() }),
    'daemon.stop': () => stop('user'),
    'ui.link'({ folder }) {
      // The first page needs both, and they can load while the browser starts.
      for (const load of [loadSite, loadRedaction]) setImmediate(load);
      return signInLink(pool, url, folder);
    },
    ...sessionHandlers(services, sessions),
    ...queueHandlers(services, queue),
    ...accountHandlers(services),
  };
  const operations = createOperations(
    services,
    withPreflight(pool, services.userEnv, handlers),
    followChanges(services),
  );

  sessions.recover();
  queue.recover();
  const lent = { report: sessionReport, diff: sessionDiff, conversationReader, redact: redactDocument, runTool };
  url = await serveDashboard({ services, operations, tmuxOf: sessions.tmuxOf, ...lent });
  const server = await serveApi(services, operations);
  startPolling(services, sessions.blindAccounts);
  startRetention(services);
  startHeartbeat(services);
  events.on('pulse', operations.refresh).on('pulse', () => recordPulse(pool));
  const pulse = setInterval(() => events.emit('pulse'), PULSE_MS);
  log.info({ pid: process.pid }, 'started');

  const by = await stopped;
  clearInterval(pulse);
  if (by === 'user') rmSync(paths.pid, { force: true });
  await new Promise(setImmediate);
  server.close();
  await Promise.all([sessions.close(), queue.close()]);
  log.info({ by }, 'stopped');
  // The lock must be held until the process ends, and so must stay reachable.
  process.on('exit', () => lock?.release());
  return by;
}
