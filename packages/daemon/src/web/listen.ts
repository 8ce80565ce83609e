/** The dashboard's port. All that answers on it is a bundle of its own, which loads only when a page is wanted. */

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { listenAddress } from '@aiq/api/dashboard-address';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { expireLinks } from './links.ts';
import type { SiteParts } from './parts.ts';
import type { createSite, Site } from './site.ts';

const SPARE_PORT = 'dashboard:spare-port';
/** Far more than a few tabs need, and too few to use up the daemon's file descriptors. */
const MOST_CONNECTIONS = 128;

export const loadSite = (): { createSite: typeof createSite } => createRequire(`${__dirname}/`)('./site.cjs');

async function listenOnFirst(server: Server, host: string, [port, ...others]: number[]): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (others.length === 0) throw error;
    await listenOnFirst(server, host, others);
  }
}

async function listen(parts: SiteParts): Promise<string> {
  const {
    pool: { db, config },
    log,
  } = parts.services;
  let site: Site | undefined;
  async function withSite(connection: { destroy(): void }, use: (site: Site) => Promise<void>): Promise<void> {
    try {
      site ??= loadSite().createSite(parts, join(__dirname, 'dashboard'));
      await use(site);
    } catch (err) {
      log.error({ err }, 'could not serve the dashboard');
      connection.destroy();
    }
  }
  const server = createServer((request, response) => withSite(response, (site) => site.answer(request, response)));
  server.on('upgrade', (request, socket, head) => withSite(socket, (site) => site.upgrade(request, socket, head)));
  server.maxConnections = MOST_CONNECTIONS;

  const wanted = listenAddress(config);
  const spare = readMeta(db, SPARE_PORT);
  await listenOnFirst(server, wanted.ip, [wanted.port, spare].flatMap((port) => port || []).concat(0));
  const { port } = server.unref().address() as AddressInfo;
  if (port !== wanted.port && port !== spare) writeMeta(db, SPARE_PORT, port);
  return `http://${wanted.host}:${port}/`;
}

/** Gives the dashboard's address. The daemon goes on without one if it cannot listen. */
export async function serveDashboard(parts: SiteParts): Promise<string | null> {
  try {
    const url = await listen(parts);
    expireLinks(parts.services.pool.db);
    return url;
  } catch (err) {
    parts.services.log.error({ err }, 'could not open the dashboard');
    return null;
  }
}
