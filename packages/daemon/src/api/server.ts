import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { UserError } from '@aiq/core/errors';
import { socketPath } from '@aiq/store/paths';
import type { Daemon } from '../daemon.ts';
import { failureOf, perform } from './operations.ts';
import { API_VERSION, LARGEST_REQUEST, type Request, type Response } from './protocol.ts';

async function answer(daemon: Daemon, line: string): Promise<Response> {
  try {
    const { version, operation, input }: Request = JSON.parse(line);
    if (version !== API_VERSION && !operation.startsWith('daemon.')) {
      throw new UserError('The running daemon belongs to another version of aiq. `aiq daemon start` replaces it.');
    }
    return { result: await perform(daemon, operation, input) };
  } catch (error) {
    return failureOf(daemon, error);
  }
}

/** Only the holder of the daemon's lock may call this, since it replaces the socket. */
export async function serveApi(daemon: Daemon): Promise<Server> {
  const path = socketPath(daemon.pool.paths, 'daemon');
  rmSync(path, { force: true });
  const server = createServer((socket) => {
    let text = '';
    socket.setEncoding('utf8').on('error', () => {});
    socket.on('data', (chunk: string) => {
      text += chunk;
      if (text.length > LARGEST_REQUEST) socket.destroy();
      if (!chunk.endsWith('\n')) return;
      socket.removeAllListeners('data');
      void answer(daemon, text).then((response) => socket.end(`${JSON.stringify(response)}\n`));
    });
  });
  await once(server.listen(path), 'listening');
  chmodSync(path, 0o600);
  return server;
}
