import type { Config } from '@aiq/store/config';

/** `daemon.listen`, which the config has checked. `localhost` is never looked up, since it could name another machine. */
export function listenAddress({ daemon }: Config): { host: string; ip: string; port: number } {
  const port = Number(daemon.listen.split(':').at(-1));
  return daemon.listen.startsWith('[')
    ? { host: '[::1]', ip: '::1', port }
    : { host: '127.0.0.1', ip: '127.0.0.1', port };
}

/** What to tell the user if the dashboard, which is at `url`, is not where the config wants it. */
export function addressNotice(config: Config, url: string): string | null {
  const { host, port } = listenAddress(config);
  if (port === 0 || url === `http://${host}:${port}/`) return null;
  return `Port ${port} was taken, or not yet in the config, when the daemon started. The dashboard is at ${url} instead.`;
}
