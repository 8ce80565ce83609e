import type { Notice } from '@aiq/core/episode';
import { MINUTE } from '@aiq/core/time';
import type { Channel } from '@aiq/os/notify/send';
import { channels, deliver, pingHeartbeat } from '@aiq/os/notify/send';
import type { Services } from './services.ts';

/** Tells every channel, each with its own retries. It never rejects. */
export async function notify({ pool, log, userEnv }: Services, workspace: string, notice: Notice): Promise<void> {
  const { event, account, message } = notice;
  const tell = (channel: Channel) =>
    deliver(channel, { event, workspace, account, message }).catch((err) =>
      log.warn({ err, channel: channel.name }, 'could not notify'),
    );
  await Promise.all(channels(pool.config.notify, userEnv).map(tell));
}

/** Pings the user's outside monitor once a minute, for as long as supervision works. */
export function startHeartbeat({ pool, log, events, retries }: Services): void {
  events.every(MINUTE, () => {
    const url = pool.config.notify.heartbeat_url;
    if (url && retries.isHealthy())
      pingHeartbeat(url).catch((err) => log.warn({ err }, 'could not ping the heartbeat'));
  });
}
