import type { WrapUpCause } from '../../messages.ts';
import type { Draft } from '../draft.ts';
import type { Mail, NoteRequest } from '../launch.ts';
import { takeNumber } from './counters.ts';

export function requestNote(draft: Draft, mail: Mail, cause: WrapUpCause | 'checkpoint'): number {
  const { now } = draft.world;
  const id = takeNumber(draft, 'serial');
  // An idle agent is asked with a wake, so no hook has to deliver that request.
  const stamp = { id, postedAt: now, deliveredAt: cause === 'turn-ended' ? now : null };
  mail.noteRequest = cause === 'checkpoint' ? { kind: cause, ...stamp } : { kind: 'wrap-up', cause, ...stamp };
  return id;
}

export function dropNoteRequest(mail: Mail): void {
  mail.noteRequest = null;
}

export function markDelivered(mail: Mail, request: NoteRequest, at: number): void {
  mail.noteRequest = { ...request, deliveredAt: at };
}

export function setGoOn(mail: Mail, id: number | null, cancelsWrapUp = false): void {
  mail.cancelsWrapUp = cancelsWrapUp;
  mail.goOnId = id;
}

export function setRefusedWrapUp(mail: Mail, refused: boolean): void {
  mail.refusedWrapUp = refused;
}
