import { MINUTE } from '@aiq/core/time';
import type { Daemon, Services } from './daemon.ts';
import { channels, deliver, type Notification, pingHeartbeat } from './notify/send.ts';

/** Tells every channel, each with its own retries. It never rejects. */
export async function notify({ pool, log, userEnv }: Services, notification: Notification): Promise<void> {
  const tell = channels(pool.config.notify, userEnv).map((channel) =>
    deliver(channel, notification).catch((err) => log.warn({ err, channel: channel.name }, 'could not notify')),
  );
  await Promise.all(tell);
}

/** Pings the user's outside monitor once a minute, for as long as supervision works. */
export function startHeartbeat({ pool, log, events, sessions, queue }: Daemon): void {
  let last = 0;
  const beat = () => {
    const url = pool.config.notify.heartbeat_url;
    if (!url || Math.abs(Date.now() - last) < MINUTE || !sessions.isHealthy() || !queue.isHealthy()) return;
    last = Date.now();
    pingHeartbeat(url).catch((err) => log.warn({ err }, 'could not ping the heartbeat'));
  };
  events.on('pulse', beat);
  beat();
}
