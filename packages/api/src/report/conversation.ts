/** A session's whole night as one conversation, from its history and the transcripts of all its launches. */

import { setImmediate } from 'node:timers/promises';
import { isFromAiq } from '@aiq/core/messages';
import type { Entry } from '@aiq/core/session/protocol';
import { readLines } from '@aiq/os/tail';
import { parseJson, textAt } from '@aiq/providers/loose-json';
import type { Utterance } from '@aiq/providers/provider';
import { longSupportOf } from '@aiq/providers/registry';
import type { Db } from '@aiq/store/database';
import { entriesOf } from '@aiq/store/history';
import { sessionById } from '@aiq/store/sessions';
import { redactDocument } from '@aiq/workspace/redact-document';
import { momentOf } from './timeline.ts';

export interface Line {
  at: number;
  by: Utterance['by'] | 'aiq';
  text: string;
}

/** Of a transcript, read at a time. The daemon reads them too, and its hooks must not wait meanwhile. */
const STRIDE_BYTES = 512 * 1024;

/** The start of a text is enough to know it again. */
const keyOf = (text: string): string => text.trim().slice(0, 1000);

/** Each call of the result gives the lines that are new since the last, in order and redacted. */
export function conversationReader(db: Db, id: string): () => Promise<Line[]> {
  /** By the file's name, since each account's home has a link of its own to it. */
  const transcripts = new Map<string, { provider: string; path: string; offset: number }>();
  const given = new Set<string>();
  let entriesRead = 0;

  function follow({ provider, transcript: path }: { provider: string; transcript: string }): void {
    const name = path.slice(path.lastIndexOf('/'));
    transcripts.set(name, { provider, path, offset: transcripts.get(name)?.offset ?? 0 });
  }

  function fromHistory(): Line[] {
    const entries = entriesOf<Entry>(db, id).slice(entriesRead);
    entriesRead += entries.length;
    return entries.flatMap((dated): Line[] => {
      const { at, entry } = dated;
      if (entry.type === 'conversation') follow(entry);
      if (entry.type === 'task') given.add(keyOf(entry.text));
      if (entry.type === 'task' || entry.type === 'message') return [{ at, by: 'user', text: entry.text }];
      const moment = momentOf(dated);
      return moment ? [{ at, by: 'aiq', text: moment.summary }] : [];
    });
  }

  return async () => {
    const session = sessionById(db, id)?.state;
    const lines = fromHistory();
    const clean: Line[] = [];
    if (session?.continuity.conversation) follow(session.continuity.conversation);
    // A conversation may have begun before the session, and gone on after it.
    const [from, to] = [session?.createdAt ?? 0, session?.endedAt ?? Infinity];
    for (const transcript of transcripts.values()) {
      const { utterances } = longSupportOf(transcript.provider);
      function take(line: string): void {
        const record = parseJson(line);
        const at = Date.parse(textAt(record, 'timestamp'));
        for (const { by, text } of at >= from && at <= to ? utterances(record) : [])
          if (by !== 'user' || !(isFromAiq(text) || given.delete(keyOf(text)))) lines.push({ at, by, text });
      }
      for (let before = -1; transcript.offset !== before; await setImmediate()) {
        before = transcript.offset;
        transcript.offset = readLines(transcript.path, before, take, STRIDE_BYTES);
        clean.push(...(await redactDocument(lines.splice(0))));
      }
    }
    return [...clean, ...(await redactDocument(lines))].sort((a, b) => a.at - b.at);
  };
}
