import { closeSync, openSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@aiq/core/errors';
import type { Env } from '@aiq/providers/provider';
import { installRoot, makePrivateDir, type Paths, socketPath } from '@aiq/store/paths';
import { daemonEnv } from '../environment.ts';
import type { Input, OperationName, Result } from './operations.ts';
import { API_VERSION, type DaemonStatus, type Response } from './protocol.ts';

/** A daemon starts in a tenth of a second; this is for a machine that has just booted. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 10;

/** Asks the running daemon. */
export function call<Name extends OperationName>(
  paths: Paths,
  operation: Name,
  input: Input<Name>,
): Promise<Result<Name>> {
  return new Promise((resolve, reject) => {
    let text = '';
    const socket = connect(socketPath(paths, 'daemon')).setEncoding('utf8');
    socket.write(`${JSON.stringify({ version: API_VERSION, operation, input })}\n`);
    socket.on('data', (chunk) => (text += chunk));
    socket.on('error', () => {});
    socket.on('close', () => {
      if (!text.endsWith('\n')) return reject(new UserError(`The daemon did not answer. Its log is in ${paths.logs}.`));
      const response: Response = JSON.parse(text);
      if ('error' in response) reject(new UserError(response.error, response.token));
      else resolve(response.result as Result<Name>);
    });
  });
}

export const daemonStatus = (paths: Paths): Promise<DaemonStatus | null> =>
  call(paths, 'daemon.status', {}).catch(() => null);

/** Returns once the daemon has gone, and whether there was one. Agents keep running. */
export async function stopDaemon(paths: Paths): Promise<boolean> {
  const status = await daemonStatus(paths);
  if (!status) return false;
  await call(paths, 'daemon.stop', {});
  const { identify } = await import('@aiq/pool/process-identity');
  for (const deadline = Date.now() + PATIENCE_MS; identify(status.pid); await sleep(RETRY_MS)) {
    if (Date.now() > deadline)
      throw new UserError(`The daemon (pid ${status.pid}) did not stop. Its log is in ${paths.logs}.`);
  }
  return true;
}

async function spawnDaemon(paths: Paths, env: Env): Promise<DaemonStatus> {
  const { spawn } = await import('node:child_process');
  const errors = join(makePrivateDir(paths.logs), 'stderr.log');
  const stderr = openSync(errors, 'w', 0o600);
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
    if (status) return status;
    // It exits with 0 if another daemon got there first.
    if (child.exitCode || child.signalCode) break;
  }
  const lastLine = readFileSync(errors, 'utf8')
    .trim()
    .split('\n')
    .at(-1)
    ?.replace(/^aiq: /, '');
  throw new UserError(`The daemon did not start. ${lastLine || `Its log is in ${paths.logs}.`}`);
}

/** Returns once a daemon of this version answers. */
export async function ensureDaemon(paths: Paths, env: Env): Promise<DaemonStatus> {
  const status = await daemonStatus(paths);
  if (status?.version === API_VERSION) return status;
  if (status) await stopDaemon(paths);
  return spawnDaemon(paths, env);
}
