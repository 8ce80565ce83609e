/** The dashboard's server side. Every request and every WebSocket passes the guard first. */
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WebSocket, WebSocketServer } from 'ws';
import { serveAccountTerminal } from './account-terminal.ts';
import { createBrowsers } from './browsers.ts';
import { objection, originOf } from './guard.ts';
import { voidLinks } from './links.ts';
import { createFeed } from './live.ts';
import { HEADERS } from './page.ts';
import type { SiteParts } from './parts.ts';
import { verbatim } from './reply.ts';
import { createRouter } from './routes.ts';
import { serveTerminal } from './terminal.ts';

export interface Site {
  answer(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void>;
}

/** A page sends only keys, and a paste in pieces. */
const LARGEST_MESSAGE = 64 * 1024;

/** `assets` is the folder of the built app. */
export function createSite(parts: SiteParts, assets: string): Site {
  const browsers = createBrowsers(parts.services.pool.db);
  const feed = createFeed(parts);
  let sockets: WebSocketServer | undefined;
  const route = createRouter(parts, assets, browsers, () => {
    browsers.signOutAll();
    voidLinks(parts.services.pool.db);
    for (const socket of sockets?.clients ?? []) socket.terminate();
  });

  function terminalAt(address: string): ((socket: WebSocket) => Promise<void>) | undefined {
    const [path = '', search] = address.split('?');
    if (path === '/api/account') return (socket) => serveAccountTerminal(parts, socket, new URLSearchParams(search));
    const [, id, control] = /^\/api\/terminal\/([\w-]+)(\/control)?$/.exec(address) ?? [];
    return id ? (socket) => serveTerminal(parts, socket, id, Boolean(control)) : undefined;
  }

  function serviceAt(address: string): ((socket: WebSocket) => void) | undefined {
    if (address === '/api/live') return feed;
    const serve = terminalAt(address);
    if (!serve) return undefined;
    return (socket) =>
      serve(socket).catch((error) => {
        socket.send(JSON.stringify(parts.operations.failureOf(error)));
        socket.close();
      });
  }

  return {
    async answer(request, response) {
      const error = objection(request);
      const reply = error ? verbatim({ error }, 403) : await route(request);
      const { status, headers, body } =
        'document' in reply ? verbatim(await parts.redact(reply.document), reply.status) : reply;
      response.writeHead(status, { ...HEADERS, ...headers, 'content-length': Buffer.byteLength(body) }).end(body);
      // The sender of a refused body gets to read the answer only if the rest is taken off its hands.
      request.resume();
    },

    async upgrade(request, connection, head) {
      connection.on('error', () => {});
      function refuse(status: number): void {
        connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
          connection.destroy(),
        );
      }
      const token = request.headers['sec-websocket-protocol']?.split(/, */)[1] ?? '';
      const serve = serviceAt(request.url ?? '');
      if (objection(request)) return refuse(403);
      if (!browsers.accepts(token, originOf(request))) return refuse(401);
      if (!serve) return refuse(404);
      const { WebSocketServer } = await import('ws');
      sockets ??= new WebSocketServer({ noServer: true, maxPayload: LARGEST_MESSAGE, handleProtocols: () => 'aiq' });
      sockets.handleUpgrade(request, connection, head, (socket) => serve(socket.on('error', () => {})));
    },
  };
}
