/** Asks the running daemon. Commands that only read load this too, so it takes no library. */

import { connect } from 'node:net';
import { messageOf, UserError } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import type { Paths } from '@aiq/store/paths';
import { socketPath } from '@aiq/store/paths';
import type { Input, OperationName, Result } from './operations.ts';
import type { DaemonStatus, Response } from './protocol.ts';
import { API_VERSION } from './protocol.ts';

/** Longer than the daemon waits for a locked database. */
const SILENCE_MS = 15 * SECOND;
/** For a command that has its answer already, and only warns of a daemon that is not there. */
const GLANCE_MS = 3 * SECOND;

export const FROZEN = 'The daemon is running but does not answer. `aiq daemon restart` replaces it.';

export function call<Name extends OperationName>(
  paths: Paths,
  operation: Name,
  input: Input<Name>,
  silenceMs = SILENCE_MS,
): Promise<Result<Name>> {
  return new Promise((resolve, reject) => {
    let text = '';
    const socket = connect(socketPath(paths, 'daemon')).setEncoding('utf8');
    const giveUp = () => {
      reject(new UserError(FROZEN));
      socket.destroy();
    };
    socket.setTimeout(silenceMs, giveUp);
    socket.write(`${JSON.stringify({ version: API_VERSION, operation, input })}\n`);
    socket.on('data', (chunk) => (text += chunk));
    // A frozen daemon's backlog of connections fills up.
    socket.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EAGAIN' && giveUp());
    socket.on('close', () => {
      if (!text.endsWith('\n')) return reject(new UserError(`The daemon did not answer. Its log is in ${paths.logs}.`));
      const response: Response = JSON.parse(text);
      if ('error' in response) reject(new UserError(response.error, response.token));
      else resolve(response.result as Result<Name>);
    });
  });
}

export const daemonStatus = (paths: Paths, silenceMs?: number): Promise<DaemonStatus | 'down' | 'frozen'> =>
  call(paths, 'daemon.status', {}, silenceMs).catch((error) => (messageOf(error) === FROZEN ? 'frozen' : 'down'));

/** What to tell the user if no daemon is at work. `consequence` completes "The daemon is not running, so". */
export async function daemonWarning(paths: Paths, consequence: string): Promise<string | null> {
  const status = await daemonStatus(paths, GLANCE_MS);
  if (status === 'down') return `The daemon is not running, so ${consequence}. \`aiq daemon start\` starts it.`;
  if (status === 'frozen') return FROZEN;
  return status.trouble
    ? `The daemon cannot ${status.trouble}. It keeps trying, and its log is in ${paths.logs}.`
    : null;
}
