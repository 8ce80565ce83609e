/** Starts and stops the daemon. */

import { spawn } from 'node:child_process';
import { closeSync, existsSync, ftruncateSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@aiq/core/errors';
import { terminate } from '@aiq/os/end-processes';
import type { Env } from '@aiq/os/env';
import { sizeOf } from '@aiq/os/files';
import { identify } from '@aiq/os/process-identity';
import { readRange } from '@aiq/os/tail';
import { daemonEnv } from '@aiq/runner/environment';
import { errorLog, LONGEST_ERROR_LOG, lastError, writeLauncher } from '@aiq/store/launcher';
import { daemonProcess, takeLock } from '@aiq/store/lock';
import type { Paths } from '@aiq/store/paths';
import { installRoot, makePrivateDir } from '@aiq/store/paths';
import { call, daemonStatus, FROZEN } from './client.ts';
import type { DaemonStatus } from './protocol.ts';
import { API_VERSION } from './protocol.ts';

/** A daemon starts in a tenth of a second; this is for a machine that has just booted. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 10;

/** Returns once the daemon has gone, and whether there was one. Agents keep running. */
export async function stopDaemon(paths: Paths): Promise<boolean> {
  const status = await daemonStatus(paths);
  if (typeof status === 'string') {
    // One that has lost its socket still holds its lock.
    const free = existsSync(paths.lock) ? takeLock(paths.lock, 0) : undefined;
    free?.release();
    const unreachable = status === 'frozen' || free === null ? daemonProcess(paths) : null;
    if (unreachable) await terminate([unreachable]);
    return unreachable !== null;
  }
  await call(paths, 'daemon.stop', {});
  for (const deadline = Date.now() + PATIENCE_MS; identify(status.pid); await sleep(RETRY_MS)) {
    if (Date.now() > deadline)
      throw new UserError(`The daemon (pid ${status.pid}) did not stop. Its log is in ${paths.logs}.`);
  }
  return true;
}

async function spawnDaemon(paths: Paths, env: Env): Promise<DaemonStatus> {
  // A service starts the daemon through the launcher, which may name an aiq or a Node that has gone.
  writeLauncher(paths);
  makePrivateDir(paths.logs);
  const stderr = openSync(errorLog(paths), 'a', 0o600);
  if (sizeOf(errorLog(paths)) > LONGEST_ERROR_LOG) ftruncateSync(stderr);
  const earlierErrors = sizeOf(errorLog(paths));
  const child = spawn(process.execPath, [join(installRoot(), 'bin', 'aiq.cjs'), 'daemon', 'run', '--background'], {
    cwd: '/',
    env: daemonEnv(paths, env),
    detached: true,
    stdio: ['ignore', 'ignore', stderr],
  });
  child.unref();
  closeSync(stderr);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const status = await daemonStatus(paths);
    if (typeof status !== 'string') return status;
    // It exits with 0 if another daemon got there first, or the service is to run it.
    if (child.exitCode || child.signalCode) break;
    if (child.exitCode === 0 && /^aiq: /m.test(String(readRange(errorLog(paths), earlierErrors, Infinity)))) break;
  }
  throw new UserError(`The daemon did not start. ${lastError(paths, earlierErrors) ?? `Its log is in ${paths.logs}.`}`);
}

/** Returns once a daemon of this version answers. */
export async function ensureDaemon(paths: Paths, env: Env): Promise<DaemonStatus> {
  const status = await daemonStatus(paths);
  if (status === 'frozen') throw new UserError(FROZEN);
  if (status !== 'down' && status.version === API_VERSION) return status;
  if (status !== 'down') await stopDaemon(paths);
  return spawnDaemon(paths, env);
}
