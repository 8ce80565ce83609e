import type { Conversation } from '../launch.ts';
import type { Continuity, Handoff, Leftovers } from '../state.ts';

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
export function inherit(continuity: Continuity, handoff: Handoff | null, { ended, left }: Leftovers): void {
  const known = continuity.leftovers;
  continuity.handoff = handoff ?? continuity.handoff;
  continuity.leftovers = { ended: [...known.ended, ...ended], left: [...new Set([...known.left, ...left])] };
}

export function forgetLeftovers(continuity: Continuity): void {
  continuity.leftovers = { ended: [], left: [] };
}
