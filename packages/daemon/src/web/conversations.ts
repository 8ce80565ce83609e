import type { Conversation } from '@aiq/api/page';
import type { Line } from '@aiq/api/report/conversation';
import { clip } from '@aiq/core/text';
import { MINUTE } from '@aiq/core/time';
import type { SiteParts } from './parts.ts';

/** A page that shows a conversation asks far more often than this. */
const KEPT_MS = 2 * MINUTE;
/** `aiq long log` prints the whole of a longer message. */
const LONGEST = { message: 8000, call: 300 };

const shortened = (line: Line): Line => ({
  ...line,
  text: clip(line.text.trim(), line.by === 'tool-call' ? LONGEST.call : LONGEST.message),
});

/** Gives a conversation from a line on, counted from the end if negative. While a page keeps asking, only what is new is read. */
export function createConversations(parts: SiteParts): (id: string, from: number) => Promise<Conversation> {
  const open = new Map<string, ReturnType<typeof follow>>();

  function follow(id: string) {
    const read = parts.conversationReader(parts.services.pool.db, id);
    return { read, lines: Promise.resolve<Line[]>([]), expiry: setTimeout(() => open.delete(id), KEPT_MS).unref() };
  }

  return async (id, wanted) => {
    const followed = open.get(id) ?? follow(id);
    open.set(id, followed);
    followed.lines = followed.lines.then(async (lines) => lines.concat((await followed.read()).map(shortened)));
    const lines = await followed.lines.catch((error) => {
      open.delete(id);
      throw error;
    });
    followed.expiry.refresh();
    const from = wanted < 0 ? Math.max(0, lines.length + wanted) : wanted;
    return { from, lines: lines.slice(from) };
  };
}
