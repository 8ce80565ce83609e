import type { Session } from '@aiq/core/session/state';
import { sizeOf } from '@aiq/os/files';
import { readLines } from '@aiq/os/tail';
import { parseJson, textAt } from '@aiq/providers/loose-json';
import { longSupportOf } from '@aiq/providers/registry';

/** The end of a transcript that is searched. A turn's last words come after its large tool results. */
const TAIL_BYTES = 512 * 1024;

/** What the session's agent last said, if its transcript still tells. */
export function lastWordsOf({ continuity: { conversation }, createdAt, endedAt }: Session): string | null {
  if (!conversation?.transcript) return null;
  const { utterances } = longSupportOf(conversation.provider);
  let words: string | null = null;
  readLines(conversation.transcript, Math.max(0, sizeOf(conversation.transcript) - TAIL_BYTES), (line) => {
    const record = parseJson(line);
    const at = Date.parse(textAt(record, 'timestamp'));
    if (at >= createdAt && at <= (endedAt ?? Infinity))
      words = utterances(record).findLast(({ by }) => by === 'agent')?.text ?? words;
  });
  return words;
}
