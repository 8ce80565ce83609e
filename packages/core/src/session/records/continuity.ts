import type { Conversation } from '../launch.ts';
import type { Leftovers } from '../leftovers.ts';
import { NO_LEFTOVERS } from '../leftovers.ts';
import type { Continuity, Handoff } from '../state.ts';

export function keepConversation(continuity: Continuity, conversation: Conversation | null): void {
  continuity.conversation = conversation ?? continuity.conversation;
}

/** Null lets the next launch resume the conversation again. */
export function startFreshBecause(continuity: Continuity, reason: string | null): void {
  continuity.freshReason = reason;
}

/** The model has answered a new launch, so any fresh start that was asked for has been made. */
export function confirmStart(continuity: Continuity): void {
  continuity.restarted = continuity.freshReason !== null;
  continuity.freshReason = null;
}

/** A launch with no `handoff` did no work, and leaves the last one's in place. */
export function inherit(continuity: Continuity, handoff: Handoff | null, { ended, left, scheduled }: Leftovers): void {
  const known = continuity.leftovers;
  continuity.handoff = handoff ?? continuity.handoff;
  continuity.leftovers = {
    ended: [...known.ended, ...ended],
    left: [...new Set([...known.left, ...left])],
    scheduled: [...new Set([...known.scheduled, ...scheduled])],
  };
}

export function setStaleWrapUp(continuity: Continuity, staleWrapUp: boolean): void {
  continuity.staleWrapUp = staleWrapUp;
}

export function markCleared(continuity: Continuity, at: number): void {
  continuity.clearedAt = at;
}

/** The last job's notes say nothing of the next, and its conversation is of use only on its own provider. */
export function leaveJob(continuity: Continuity, provider: string | undefined): void {
  const conversation = continuity.conversation?.provider === provider ? continuity.conversation : null;
  Object.assign(continuity, { conversation, handoff: null, clearedAt: null, staleWrapUp: false });
}

export function forgetLeftovers(continuity: Continuity): void {
  continuity.leftovers = NO_LEFTOVERS;
}
