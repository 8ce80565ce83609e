import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { continueMessage, isFromAiq, pointerMessage } from '@aiq/core/messages';
import { notePath } from '@aiq/core/note';
import type { Brief } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import type { Db } from '@aiq/store/database';
import { makeNotesDir } from '@aiq/workspace/notes';
import { handoffOf } from './handoff.ts';
import type { Live } from './live.ts';

/** A prompt that would fill a good part of the context is better read in parts. */
const LONGEST_PROMPT_BYTES = 120 * 1024;

async function compose(db: Db, live: Live, token: string, { prompt, inbox, leftovers, fresh }: Brief): Promise<string> {
  const first = prompt.kind === 'prompt' ? (prompt.text ?? live.spec.task ?? '') : null;
  const takesOver =
    fresh &&
    !(first === live.spec.task && !live.state.continuity.conversation) &&
    (live.state.continuity.conversation ?? live.state.continuity.handoff) !== null;
  if (first !== null && !takesOver) return first;
  const refused = prompt.kind === 'continue' ? prompt.refused : first;
  const unanswered = [...(refused === null ? [] : [refused]), ...(prompt.kind === 'continue' ? inbox : [])];
  if (fresh && !takesOver && live.spec.task === null && unanswered.length === 1) return unanswered.join('');
  const check = prompt.kind === 'continue' ? prompt.check : null;
  return continueMessage({
    cause: prompt.kind === 'continue' ? prompt.cause : 'message',
    unanswered,
    check,
    stuck: prompt.kind === 'continue' ? prompt.stuck : undefined,
    findings: live.state.job?.reviews.open,
    ownNote: live.state.job && !fresh ? notePath(live.state.workspace, token) : null,
    ...leftovers,
    handoff: fresh ? await handoffOf(db, live, unanswered) : null,
  });
}

/** The words that put the agent to work. Very many go in a file that the prompt points to. */
export async function promptFor(db: Db, live: Live, token: string, brief: Brief): Promise<string> {
  const text = (await compose(db, live, token, brief)).replaceAll('\0', '');
  if (Buffer.byteLength(text) <= LONGEST_PROMPT_BYTES) return text;
  const path = join(makeNotesDir(live.state.workspace), `prompt-${token}.md`);
  writeFileSync(path, text, { mode: 0o600 });
  return pointerMessage(path, isFromAiq(text));
}

/** Whether the prompt holds a task, a message, a note or a check's output, and not only aiq's own words. */
export const holdsUsersWords = ({ prompt, inbox, leftovers, fresh }: Brief, { job }: Session): boolean =>
  prompt.kind === 'prompt' ||
  fresh ||
  Boolean(job?.reviews.open) ||
  Boolean(prompt.refused ?? prompt.check) ||
  inbox.length + leftovers.scheduled.length > 0;
