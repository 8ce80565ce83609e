import { SECOND } from '@aiq/core/time';
import type { WebSocket } from 'ws';
import type { SiteParts } from './parts.ts';
import { shownOverview } from './shown.ts';

/** Reads as instant, and makes one update of the burst of changes that a move is. */
const THROTTLE_MS = 250;
/** Resets pass and readings go stale with no event. */
const REFRESH_MS = 20 * SECOND;

/** Returns a function that keeps a page up to date until it closes. While there is no page, nothing runs. */
export function createFeed(parts: SiteParts): (page: WebSocket) => void {
  const { events, log } = parts.services;
  const pages = new Set<WebSocket>();
  let timer: NodeJS.Timeout | undefined;
  let sentAt = 0;

  async function send(): Promise<void> {
    timer = undefined;
    sentAt = Date.now();
    const text = JSON.stringify(await shownOverview(parts));
    // A page that has not taken the last one yet gets a later one.
    for (const page of pages) if (page.bufferedAmount === 0) page.send(text);
  }
  function changed(): void {
    timer ??= setTimeout(
      () => send().catch((err) => log.error({ err }, 'could not update the dashboard')),
      THROTTLE_MS,
    );
  }
  function pulse(): void {
    if (Math.abs(Date.now() - sentAt) > REFRESH_MS) changed();
    // An empty message, by which the page knows that the daemon is not frozen.
    for (const page of pages) if (page.bufferedAmount === 0) page.send('');
  }

  return (page) => {
    if (pages.size === 0) events.on('change', changed).on('pulse', pulse);
    pages.add(page);
    // Something may have changed since the page fetched its first overview.
    changed();
    page.on('close', () => {
      pages.delete(page);
      if (pages.size > 0) return;
      events.off('change', changed).off('pulse', pulse);
      clearTimeout(timer);
      timer = undefined;
    });
  };
}
