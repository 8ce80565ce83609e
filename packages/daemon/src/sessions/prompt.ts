import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { continueMessage, isFromAiq, pointerMessage } from '@aiq/core/messages';
import { notePath } from '@aiq/core/note';
import type { Brief } from '@aiq/core/session/protocol';
import type { Db } from '@aiq/store/database';
import { redact } from '../redact.ts';
import { handoffOf } from './handoff.ts';
import type { Live } from './live.ts';
import { makeNotesDir } from './notes.ts';

/** Linux allows 128 KiB in one argument. */
const LONGEST_PROMPT_BYTES = 120 * 1024;

async function compose(db: Db, live: Live, token: string, { due, inbox, leftovers, fresh }: Brief): Promise<string> {
  const first = due.kind === 'prompt' ? (due.text ?? live.spec.task ?? '') : null;
  const takesOver = fresh && (live.state.conversation !== null || live.state.handoff !== null);
  if (first !== null && !takesOver) return first;
  const refused = due.kind === 'continue' ? due.refused : first;
  const unanswered = [...(refused === null ? [] : [refused]), ...(due.kind === 'continue' ? inbox : [])];
  if (fresh && !takesOver && live.spec.task === null && unanswered.length === 1) return unanswered.join('');
  const check = due.kind === 'continue' ? due.check : null;
  return continueMessage({
    cause: due.kind === 'continue' ? due.cause : 'message',
    unanswered,
    check: check && { ...check, output: await redact(check.output) },
    ownNote: notePath(live.state.workspace, token),
    ...leftovers,
    handoff: fresh ? await handoffOf(db, live, unanswered) : null,
  });
}

/** The words that put the agent to work. Too many for an argument go in a file that the prompt points to. */
export async function promptFor(db: Db, live: Live, token: string, brief: Brief): Promise<string> {
  const text = (await compose(db, live, token, brief)).replaceAll('\0', '');
  if (Buffer.byteLength(text) <= LONGEST_PROMPT_BYTES) return text;
  const path = join(makeNotesDir(live.state.workspace), `prompt-${token}.md`);
  writeFileSync(path, text, { mode: 0o600 });
  return pointerMessage(path, isFromAiq(text));
}
