/** The messages that a launch's hooks find, and their names. */

import { stuckOf } from '../job/progress.ts';
import type { WrapUpCause } from '../messages.ts';
import {
  checkpointMessage,
  goOnMessage,
  sessionJobMessage,
  stuckMessage,
  subagentWrapUpMessage,
  userMessage,
  wrapUpMessage,
} from '../messages.ts';
import { notePath, subagentNotePath } from '../note.ts';
import type { Launch, NoteRequest } from './launch.ts';
import { isHeldBack, isInTurn } from './launch.ts';
import type { Session } from './state.ts';

/** Hooks claim mail in the order of its names, and the suffix says who may. `prompt` is for the main agent, and also goes with a prompt. */
const mailName = (id: number, subject: string, audience: 'main' | 'sub' | 'prompt'): string =>
  `${String(id).padStart(8, '0')}-${subject}.${audience}`;

export const noteRequestMail = (request: NoteRequest, audience: 'main' | 'sub'): string =>
  mailName(request.id, request.kind === 'wrap-up' ? request.cause : request.kind, audience);
export const goOnMail = (id: number): string => mailName(id, 'continue', 'main');
export const rulesMail = (id: number): string => mailName(id, 'job', 'prompt');
export const warningMail = (id: number): string => mailName(id, 'stuck', 'prompt');
export const inboxMail = (id: number): string => mailName(id, 'message', 'main');

/** The main agent's wrap-up that was posted under this name, if that is what the mail was. */
export function wrapUpIn(name: string, at: number): NoteRequest | null {
  const [, id, cause] = /^(\d+)-(quota|drain|stop-time)\.main$/.exec(name) ?? [];
  return cause ? { kind: 'wrap-up', cause: cause as WrapUpCause, id: Number(id), postedAt: at, deliveredAt: at } : null;
}

/** The messages that the launch's hooks should find now, by name. */
export function mailOf({ workspace, prompts, job, settings }: Session, launch: Launch): Record<string, string> {
  const mail: Record<string, string> = {};
  const { token, words } = launch;
  const { noteRequest: request, goOnId } = launch.mail;
  if (job?.rulesId && !launch.ending)
    mail[rulesMail(job.rulesId)] = sessionJobMessage(settings.until, notePath(workspace, token));
  if (isHeldBack(launch)) return mail;
  const cancels = launch.mail.cancelsWrapUp;
  if (goOnId !== null && !(cancels && (request || !isInTurn(launch)))) mail[goOnMail(goOnId)] = goOnMessage();
  if (job?.warningId) mail[warningMail(job.warningId)] = stuckMessage(stuckOf(job.progress));
  for (const { id, text } of prompts.inbox) {
    if (isInTurn(launch) && ![...words.carrying, ...words.overtaken].includes(id))
      mail[inboxMail(id)] = userMessage(text);
  }
  if (request && request.deliveredAt === null) {
    const note = notePath(workspace, token);
    const text = request.kind === 'wrap-up' ? wrapUpMessage(note, request.cause) : checkpointMessage(note);
    mail[noteRequestMail(request, 'main')] = text;
  }
  if (request?.kind === 'wrap-up')
    mail[noteRequestMail(request, 'sub')] = subagentWrapUpMessage(subagentNotePath(workspace, token));
  return mail;
}
