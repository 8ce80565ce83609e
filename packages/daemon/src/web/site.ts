/** The dashboard's server side. Every request and every WebSocket passes the guard first. */
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { type WebSocket, WebSocketServer } from 'ws';
import { createBrowsers } from './browsers.ts';
import { objection, originOf } from './guard.ts';
import { createFeed } from './live.ts';
import { HEADERS } from './page.ts';
import type { SiteParts } from './parts.ts';
import { createRoutes } from './routes.ts';
import { serveTerminal } from './terminal.ts';

export interface Site {
  answer(request: IncomingMessage, response: ServerResponse): void;
  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): void;
}

/** A page sends only keys, and a paste in pieces. */
const LARGEST_MESSAGE = 64 * 1024;

/** `assets` is the folder of the built app. */
export function createSite(parts: SiteParts, assets: string): Site {
  const { daemon, failureOf } = parts;
  const browsers = createBrowsers(daemon.pool.db);
  const feed = createFeed(parts);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_MESSAGE, handleProtocols: () => 'aiq' });
  const routes = createRoutes(parts, assets, browsers, () => {
    browsers.signOutAll();
    for (const socket of sockets.clients) socket.terminate();
  });
  const listener = getRequestListener(routes.fetch, { overrideGlobalObjects: false });

  function serviceAt(path: string): ((socket: WebSocket) => void) | undefined {
    if (path === '/api/live') return feed;
    const [, id, control] = /^\/api\/terminal\/([\w-]+)(\/control)?$/.exec(path) ?? [];
    if (!id) return undefined;
    return (socket) =>
      serveTerminal(parts, socket, id, Boolean(control)).catch((error) => {
        socket.send(JSON.stringify(failureOf(error)));
        socket.close();
      });
  }

  return {
    answer(request, response) {
      for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
      const error = objection(request);
      if (error) response.writeHead(403, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
      else void listener(request, response);
    },

    upgrade(request, connection, head) {
      connection.on('error', () => {});
      const refuse = (status: number) =>
        void connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
          connection.destroy(),
        );
      const token = request.headers['sec-websocket-protocol']?.split(/, */)[1] ?? '';
      const serve = serviceAt(request.url ?? '');
      if (objection(request)) return refuse(403);
      if (!browsers.accepts(token, originOf(request))) return refuse(401);
      if (!serve) return refuse(404);
      sockets.handleUpgrade(request, connection, head, (socket) => serve(socket.on('error', () => {})));
    },
  };
}
