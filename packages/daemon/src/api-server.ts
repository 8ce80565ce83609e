import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import type { Request, Response } from '@aiq/api/protocol';
import { API_VERSION, LARGEST_REQUEST, SIGN_OF_LIFE_MS } from '@aiq/api/protocol';
import { UserError } from '@aiq/core/errors';
import { socketPath } from '@aiq/store/paths';
import type { Operations } from './operations.ts';
import { keepInPlace } from './runtime/keep-files.ts';
import type { Services } from './runtime/services.ts';

async function answer({ perform, failureOf }: Operations, line: string): Promise<Response> {
  try {
    const { version, operation, input }: Request = JSON.parse(line);
    if (version !== API_VERSION && !operation.startsWith('daemon.')) {
      throw new UserError('The running daemon belongs to another version of aiq. `aiq daemon start` replaces it.');
    }
    return { result: await perform(operation, input) };
  } catch (error) {
    return failureOf(error);
  }
}

function serve(operations: Operations, socket: Socket): void {
  let text = '';
  socket.setEncoding('utf8').on('error', () => {});
  socket.on('data', async (chunk: string) => {
    text += chunk;
    if (text.length > LARGEST_REQUEST) socket.destroy();
    if (!chunk.endsWith('\n')) return;
    socket.removeAllListeners('data');
    const signs = setInterval(() => socket.write(' '), SIGN_OF_LIFE_MS);
    const response = await answer(operations, text);
    clearInterval(signs);
    socket.end(`${JSON.stringify(response)}\n`);
  });
}

/** Only the holder of the daemon's lock may call this, since it replaces the socket. */
export async function serveApi(services: Services, operations: Operations): Promise<{ close(): void }> {
  let server: Server | undefined;
  async function listen(): Promise<string> {
    const path = socketPath(services.pool.paths, 'daemon');
    // Closing removes the path, so it comes before the new socket is there.
    server?.close();
    rmSync(path, { force: true });
    server = createServer((socket) => serve(operations, socket));
    await once(server.listen(path), 'listening');
    chmodSync(path, 0o600);
    return path;
  }
  keepInPlace(services, await listen(), listen);
  return { close: () => void server?.close() };
}
