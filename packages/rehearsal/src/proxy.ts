import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { generate } from 'selfsigned';
import { type Listener, listen } from './loopback.ts';

export interface Proxy extends Listener {
  /** What a CLI must trust to believe that it talks to the real hosts. */
  certificate: string;
  /** How often each destination was refused. */
  refused: Map<string, number>;
}

const DNS_NAME = 2;

/** An HTTP and HTTPS proxy that forwards nothing. It answers for the hosts in `standIns` and refuses the rest. */
export async function startProxy(standIns: Map<string, RequestListener>): Promise<Proxy> {
  const altNames = [...standIns.keys()].map((value) => ({ type: DNS_NAME, value }) as const);
  const keys = await generate([{ name: 'commonName', value: 'aiq rehearsal' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  const tunnels = new Map(
    [...standIns].map(([host, serve]) => [
      `${host}:443`,
      createSecureServer({ key: keys.private, cert: keys.cert }, serve),
    ]),
  );
  const refused = new Map<string, number>();
  const refuse = (destination = '') => refused.set(destination, (refused.get(destination) ?? 0) + 1);

  const server = createServer((request, response) => {
    refuse(request.headers.host);
    response.writeHead(403).end();
  }).on('connect', (request, socket) => {
    const tunnel = tunnels.get(request.url ?? '');
    if (tunnel) {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      tunnel.emit('connection', socket);
    } else {
      refuse(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }
  });
  return { ...(await listen(server)), certificate: keys.cert, refused };
}

/** Variables that send a program's traffic, loopback excepted, to the proxy. Programs differ in the case they read. */
export function proxyEnv(url: string, certificateFile: string): Record<string, string> {
  const variables = { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: '127.0.0.1,localhost' };
  const lowered = Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...variables, ...Object.fromEntries(lowered), NODE_EXTRA_CA_CERTS: certificateFile };
}
