import {
  checkpointMessage,
  goOnMessage,
  subagentWrapUpMessage,
  userMessage,
  type WrapUpCause,
  wrapUpMessage,
} from '../messages.ts';
import { notePath, subagentNotePath } from '../note.ts';
import { type Ask, isHeldBack, type Launch, type Session } from './state.ts';

/** Hooks claim mail in the order of its names, and the suffix says who may. */
const mailName = (id: number, subject: string, audience: 'main' | 'sub'): string =>
  `${String(id).padStart(8, '0')}-${subject}.${audience}`;

export const askMail = (ask: Ask, audience: 'main' | 'sub'): string =>
  mailName(ask.id, ask.kind === 'wrap-up' ? ask.cause : ask.kind, audience);
export const goOnMail = (id: number): string => mailName(id, 'continue', 'main');
export const inboxMail = (id: number): string => mailName(id, 'message', 'main');

/** The main agent's wrap-up that was posted under this name, if that is what the mail was. */
export function wrapUpIn(mail: string, at: number): Ask | null {
  const [, id, cause] = /^(\d+)-(quota|drain|stop-time)\.main$/.exec(mail) ?? [];
  return cause ? { kind: 'wrap-up', cause: cause as WrapUpCause, id: Number(id), postedAt: at, deliveredAt: at } : null;
}

/** The messages that the launch's hooks should find now, by name. */
export function mailOf({ workspace, inbox }: Session, launch: Launch): Record<string, string> {
  const mail: Record<string, string> = {};
  const { ask, token } = launch;
  if (isHeldBack(launch)) return mail;
  if (launch.goOn !== null) mail[goOnMail(launch.goOn)] = goOnMessage();
  for (const { id, text } of inbox) {
    if (launch.working && ![...launch.carrying, ...launch.overtaken].includes(id))
      mail[inboxMail(id)] = userMessage(text);
  }
  if (ask && ask.deliveredAt === null) {
    const note = notePath(workspace, token);
    mail[askMail(ask, 'main')] = ask.kind === 'wrap-up' ? wrapUpMessage(note, ask.cause) : checkpointMessage(note);
  }
  if (ask?.kind === 'wrap-up') mail[askMail(ask, 'sub')] = subagentWrapUpMessage(subagentNotePath(workspace, token));
  return mail;
}
