import { checkpointMessage, subagentWrapUpMessage, userMessage, wrapUpMessage } from '../messages.ts';
import { notePath, subagentNotePath } from '../note.ts';
import type { Ask, Launch, Session } from './state.ts';

/** Hooks claim mail in the order of its names, and the suffix says who may. */
const mailName = (id: number, audience: 'main' | 'sub'): string => `${String(id).padStart(8, '0')}.${audience}`;

export const askMail = (ask: Ask, audience: 'main' | 'sub'): string => mailName(ask.id, audience);
export const inboxMail = (id: number): string => mailName(id, 'main');

/** The messages that the launch's hooks should find now, by name. */
export function mailOf({ workspace, inbox }: Session, launch: Launch): Record<string, string> {
  const mail: Record<string, string> = {};
  const { ask, token } = launch;
  if (launch.ending) return mail;
  for (const { id, text } of inbox) {
    if (launch.working && !launch.carrying.includes(id)) mail[inboxMail(id)] = userMessage(text);
  }
  if (ask && ask.deliveredAt === null) {
    const note = notePath(workspace, token);
    mail[askMail(ask, 'main')] = ask.kind === 'wrap-up' ? wrapUpMessage(note, ask.cause) : checkpointMessage(note);
  }
  if (ask?.kind === 'wrap-up') mail[askMail(ask, 'sub')] = subagentWrapUpMessage(subagentNotePath(workspace, token));
  return mail;
}
