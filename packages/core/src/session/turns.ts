/** Turns that end before the agent means them to: by an error, by the user's key, or by aiq. */

import type { ContinueCause } from '../messages.ts';
import type { SignalOf } from '../signal.ts';
import { MINUTE, SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { notifyUser } from './draft.ts';
import { heedNote, noteAge } from './judge.ts';
import type { Launch } from './launch.ts';
import { awaitsAnswer, isInTurn, lastFailure, wrapUpOf } from './launch.ts';
import { closeAsks } from './records/asks.ts';
import { startFreshBecause } from './records/continuity.ts';
import { countFailedTurn, setPause } from './records/failures.ts';
import { dropNoteRequest, setGoOn, setRefusedWrapUp } from './records/mail.ts';
import { withdrawFromGate } from './records/meter.ts';
import { setDialog } from './records/pane.ts';
import { queueContinue, removeFromInbox, setPendingPrompt } from './records/prompts.ts';
import { endQuotaWait } from './records/quota-wait.ts';
import { preferAccount } from './records/route.ts';
import { endJudging, needUser, setInDoubt } from './records/verdict.ts';
import { forgetUnanswered, setCarried } from './records/words.ts';
import { endTools, setSubagents, setTurn } from './records/work.ts';

/** An error that aiq cannot explain is retried this often before the user is asked. */
const UNEXPLAINED_RETRIES = 2;

/** A fresh conversation that has worked this long may have grown unusable in its turn. */
const OUTGROWN_AFTER_MS = MINUTE;

export function leaveTurn(launch: Launch): void {
  setTurn(launch.work, { kind: 'idle', failure: lastFailure(launch) });
  endTools(launch.work, null);
  if (!launch.mail.cancelsWrapUp) setGoOn(launch.mail, null);
  setDialog(launch.pane, null);
  closeAsks(launch, ({ agent }) => agent === null);
  setCarried(launch.words, launch.words.carrying, []);
}

/** The messages that the launch carries are part of its conversation now. */
export function settleInbox({ session: { prompts }, effects }: Draft, { words }: Launch): void {
  for (const { id, text } of prompts.inbox) if (words.carrying.includes(id)) effects.push({ type: 'remember', text });
  removeFromInbox(prompts, words.carrying);
  setCarried(words, []);
}

/** The agent had ended its turn, and is only at work on the request for a note that followed. */
export const isOnlyAsked = (launch: Launch): boolean => wrapUpOf(launch)?.cause === 'turn-ended';

/** The agent did not choose to stop, so it gets a continue unless its note says otherwise. */
export function cutShort(draft: Draft, launch: Launch, cause: ContinueCause): void {
  const { verdict, job } = draft.session;
  const { words } = launch;
  const onlyAsked = isOnlyAsked(launch);
  if (!heedNote(draft, launch, cause) && !verdict.halt) {
    endJudging(verdict);
    setInDoubt(verdict, !job && onlyAsked && words.unanswered === null && noteAge(draft, launch) !== 'current');
    if (!verdict.inDoubt) queueContinue(draft, cause, words.unanswered);
  }
  leaveTurn(launch);
  // Any other wrap-up still holds: the agent acts on it if the vendor continues the turn by itself.
  if (onlyAsked) dropNoteRequest(launch.mail);
  setSubagents(launch.work, []);
  forgetUnanswered(words);
  setCarried(words, []);
}

/** The user stopped the turn, so the agent is idle and gets no continue. */
export function interruptTurn(draft: Draft, launch: Launch): void {
  // A CLI that aiq is ending, or resuming after a cut, also records an interruption.
  if (!isInTurn(launch) || launch.ending) return;
  // The key also ends a hook that waits at the gate, before it has handed over its mail.
  if (launch.meter.guarded && !awaitsAnswer(launch)) setCarried(launch.words, []);
  withdrawFromGate(launch.meter);
  setGoOn(launch.mail, null);
  leaveTurn(launch);
  forgetUnanswered(launch.words);
  dropNoteRequest(launch.mail);
  setPendingPrompt(draft.session.prompts, null);
  endQuotaWait(draft.session);
  settleInbox(draft, launch);
}

export function failTurn(draft: Draft, launch: Launch, { cause, detail }: SignalOf<'turn-failed'>): void {
  const { prompts, failures, route, continuity, verdict } = draft.session;
  const { account, work } = launch;
  // A hook and the transcript both report a failure, and the later one may know better what it was.
  const known = lastFailure(launch);
  if (known && (cause === known || (cause !== 'limit' && cause !== 'history'))) return;
  if (!known) cutShort(draft, launch, cause === 'limit' ? 'quota' : cause === 'signed-out' ? cause : 'error');
  if (wrapUpOf(launch)?.deliveredAt) setRefusedWrapUp(launch.mail, true);
  if ('failure' in work.turn) setTurn(work, { ...work.turn, failure: cause });
  setPause(failures, null);
  const { pending } = prompts;
  if (!pending) return;

  if (cause === 'limit' || cause === 'signed-out') {
    if (pending.kind === 'continue' && pending.cause === 'error')
      setPendingPrompt(prompts, { ...pending, cause: 'quota' });
    preferAccount(route, null);
    draft.effects.push({ type: 'scout' });
    if (cause === 'signed-out')
      notifyUser(draft, 'needs-you', `${account} is signed out. Run \`aiq account login ${account}\`.`);
    return;
  }
  preferAccount(route, account);
  const onHistory = cause === 'history' || (cause === 'other' && launch.resumed && !launch.cli.answered);
  if (onHistory && (!continuity.restarted || launch.meter.workedMs > OUTGROWN_AFTER_MS)) {
    startFreshBecause(continuity, 'the vendor could not read the conversation');
  } else if (cause === 'server' || cause === 'throttle' || failures.turns < UNEXPLAINED_RETRIES) {
    countFailedTurn(draft, 5 * SECOND, { why: `The turn ended in an error (${detail})` });
  } else {
    const reason = 'Turns keep ending in an error that aiq cannot explain. `aiq long attach` shows it.';
    needUser(verdict, 'error', reason, { detail });
  }
}
