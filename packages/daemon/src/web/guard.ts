import type { IncomingMessage } from 'node:http';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

export const originOf = ({ headers }: IncomingMessage): string => `http://${headers.host}`;

/** Why a request or a WebSocket is refused whatever secret it has, or null. */
export function objection(request: IncomingMessage): string | null {
  const { headers, socket, method, url } = request;
  // A page whose own name was pointed at this machine sends that name.
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  if (!LOOPBACK_NAMES.some((name) => headers.host === name + port)) return 'The Host is not this dashboard.';
  // A browser names the origin of every WebSocket.
  if ((headers.origin !== undefined || headers.upgrade) && headers.origin !== originOf(request))
    return 'The Origin is not this dashboard.';
  // Another port of this machine counts as `same-site`. Any page may link to this one, as the sign-in file does.
  const isVisit = method === 'GET' && url === '/' && headers['sec-fetch-dest'] === 'document';
  if (!isVisit && !['same-origin', 'none', undefined].includes(headers['sec-fetch-site']))
    return 'The request comes from another site.';
  return null;
}
