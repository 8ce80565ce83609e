/** The dashboard's port. All that answers on it is a bundle of its own, which loads with the first request. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { readMeta, writeMeta } from '@aiq/store/meta';
import type { Daemon } from '../daemon.ts';
import { listenAddress } from './address.ts';
import { expireLinks } from './links.ts';
import { siteParts } from './parts.ts';
import type { createSite, Site } from './site.ts';

/** A browser stays signed in only at the same port, so a port that was once picked as free is tried again. */
const SPARE_PORT = 'dashboard:spare-port';
/** Far more than a few tabs need, and too few to use up the daemon's file descriptors. */
const MOST_CONNECTIONS = 128;

async function listenOnFirst(server: Server, host: string, [port, ...others]: number[]): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (others.length === 0) throw error;
    await listenOnFirst(server, host, others);
  }
}

async function listen(daemon: Daemon): Promise<string> {
  const { db, config } = daemon.pool;
  const dist = __dirname;
  let site: Site | undefined;
  async function withSite(connection: { destroy(): void }, use: (site: Site) => Promise<void>): Promise<void> {
    try {
      site ??= (createRequire(`${dist}/`)('./site.cjs').createSite as typeof createSite)(
        siteParts(daemon),
        join(dist, 'dashboard'),
      );
      await use(site);
    } catch (err) {
      daemon.log.error({ err }, 'could not serve the dashboard');
      connection.destroy();
    }
  }
  const server = createServer((request, response) => withSite(response, (site) => site.answer(request, response)));
  server.on('upgrade', (request, socket, head) => withSite(socket, (site) => site.upgrade(request, socket, head)));
  server.maxConnections = MOST_CONNECTIONS;

  const wanted = listenAddress(config);
  const spare = readMeta<number>(db, SPARE_PORT);
  await listenOnFirst(server, wanted.ip, [wanted.port, spare].flatMap((port) => port || []).concat(0));
  const { port } = server.unref().address() as AddressInfo;
  if (port !== wanted.port && port !== spare) writeMeta(db, SPARE_PORT, port);
  return `http://${wanted.host}:${port}/`;
}

/** Sets `daemon.url`. The daemon goes on without a dashboard if it cannot listen. */
export async function serveDashboard(daemon: Daemon): Promise<void> {
  try {
    daemon.url = await listen(daemon);
    expireLinks(daemon.pool.db);
  } catch (err) {
    daemon.log.error({ err }, 'could not open the dashboard');
  }
}
