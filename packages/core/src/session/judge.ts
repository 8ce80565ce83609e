/** What a turn that ended well means for the session: done, blocked, a check, or more work. */

import type { Headroom } from '../headroom.ts';
import { headrooms } from '../headroom.ts';
import type { NoteFacts } from '../note.ts';
import { leftPct } from '../quota.ts';
import { unreadRequests } from '../spending/tally.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import type { Launch } from './launch.ts';
import { lastFailure, wrapUpOf } from './launch.ts';
import { accountOf, needOf } from './options.ts';
import type { ActionOf, CheckResult } from './protocol.ts';
import { saveRestorePoint, takeNumber } from './records/counters.ts';
import { forgetFailedLaunches, forgetFailedTurns, setPause } from './records/failures.ts';
import { dropNoteRequest, requestNote } from './records/mail.ts';
import { queueContinue, setPendingPrompt } from './records/prompts.ts';
import { acceptTree } from './records/quota-wait.ts';
import { avoidAccount, preferAccount } from './records/route.ts';
import { liftPastStopTime } from './records/settings.ts';
import { awaitCheck, clearVerdict, countFailedCheck, declareDone, needUser, setInDoubt } from './records/verdict.ts';
import { setTurn } from './records/work.ts';
import type { Handoff } from './state.ts';

/** A vendor that winds a turn down by itself does so at about 95%. */
const WIND_DOWN_LEFT_PCT = 6;
/** Failed checks in a row on an unchanged tree, after which another round is unlikely to help. */
const STUCK_ROUNDS = 3;

/** The note, unless a later prompt or a message that the agent has yet to answer has voided its status. */
const validNote = ({ session, world: { note } }: Draft, { words }: Launch): NoteFacts | null =>
  note && note.writtenAt >= words.promptedAt && session.prompts.inbox.length === 0 ? note : null;

export function noteAge({ world: { note } }: Draft, { work, words }: Launch): Handoff['note'] {
  if (!note) return 'none';
  return note.writtenAt >= Math.max(work.editedAt, words.promptedAt) ? 'current' : 'stale';
}

/** A user's command or prompt clears the halt, and all that was counted toward one. */
export function reopen({ session, world }: Draft): void {
  clearVerdict(session.verdict);
  setPause(session.failures, null);
  forgetFailedLaunches(session.failures);
  forgetFailedTurns(session.failures);
  acceptTree(session.quotaWait);
  liftPastStopTime(session.settings, world.now);
}

function finishJob(draft: Draft, reason: string): void {
  declareDone(draft.session.verdict, reason);
  setPendingPrompt(draft.session.prompts, null);
  saveRestorePoint(draft, 'done');
}

function startCheck(draft: Draft): void {
  const id = takeNumber(draft, 'serial');
  setPendingPrompt(draft.session.prompts, null);
  awaitCheck(draft.session.verdict, id);
  draft.effects.push({ type: 'check', id });
}

/** Acts on a note that says `complete` or `blocked`, and returns whether there was one. */
export function heedNote(draft: Draft, launch: Launch): boolean {
  const { verdict, prompts, settings } = draft.session;
  const status = validNote(draft, launch)?.status ?? 'continue';
  if (status === 'continue') return false;
  if (verdict.halt || verdict.checkId !== null) return true;
  if (status === 'blocked') {
    setPendingPrompt(prompts, null);
    const reason = 'The agent is blocked. `aiq long report` shows its note, and `aiq long say` answers it.';
    needUser(verdict, 'blocked', reason);
  } else if (settings.until) startCheck(draft);
  else finishJob(draft, "The agent's note says that the task is complete.");
  return true;
}

export function sendWake(draft: Draft, launch: Launch, id: number, brief: ActionOf<'wake'>['brief']): void {
  setTurn(launch.work, { kind: 'prompting', via: 'wake', since: draft.world.now, failure: lastFailure(launch) });
  draft.effects.push({ type: 'wake', token: launch.token, id, brief });
}

/** The end of a turn near a limit may be the vendor's doing, so the agent is asked for a note that says. */
function askIfWoundDown(draft: Draft, launch: Launch): void {
  const { session, world } = draft;
  const account = accountOf(draft, launch.account);
  if (!account || !world.traits[launch.provider]?.windsDown) return;
  const rooms = headrooms(account, needOf(draft), world.policy, world.now);
  // The reading of a turn's last request comes after its end.
  const left = (room: Headroom) =>
    leftPct(room.window, world.now) - room.burn * Math.min(1, unreadRequests(launch.meter, room.window));
  if (rooms.every((room) => left(room) > WIND_DOWN_LEFT_PCT)) return;
  const canAsk = rooms.every(({ room, burn }) => room >= burn);
  setInDoubt(session.verdict, !canAsk);
  if (canAsk) sendWake(draft, launch, requestNote(draft, launch.mail, 'turn-ended'), { ask: 'turn-ended' });
}

/** The agent has ended its turn, and its subagents are through. */
export function judgeTurn(draft: Draft, launch: Launch): void {
  const { verdict, prompts, route, settings } = draft.session;
  const request = launch.mail.noteRequest?.deliveredAt ? launch.mail.noteRequest : null;
  // The main agent never heard of what stopped its subagents, whose work is unfinished all the same.
  const cut = launch.work.subagentsCut ? (route.draining ? 'drain' : 'quota') : null;
  setTurn(launch.work, { kind: 'idle', failure: null });
  if (wrapUpOf(launch)) dropNoteRequest(launch.mail);
  if (verdict.halt || prompts.pending || heedNote(draft, launch)) return;

  const saysContinue = noteAge(draft, launch) === 'current';
  const cause = request?.kind === 'wrap-up' ? request.cause : cut;
  if (cause === 'turn-ended' ? saysContinue : cause !== null) {
    queueContinue(draft, cause === 'drain' ? 'drain' : 'quota');
    // Without its subagents the account may look fine again, and would take the session back only to run low.
    if (cause === 'quota') avoidAccount(route, launch.account);
  } else if (settings.until) {
    startCheck(draft);
  } else if (request && saysContinue && launch.meter.low) {
    queueContinue(draft, 'quota');
  } else if (cause === null && prompts.inbox.length === 0) {
    askIfWoundDown(draft, launch);
  }
}

export function judgeCheck(draft: Draft, result: CheckResult, tree: string | null): void {
  const { verdict, prompts, route, settings } = draft.session;
  const command = settings.until ?? '';
  awaitCheck(verdict, null);
  record(draft, { type: 'check', command, ...result });
  if (result.ok) {
    if (prompts.inbox.length === 0) finishJob(draft, 'The check passed.');
    return;
  }
  countFailedCheck(verdict, tree);
  if (verdict.unchanged.rounds >= STUCK_ROUNDS) {
    const reason = `The check still fails after ${STUCK_ROUNDS} rounds that changed nothing. \`aiq long report\` shows its output, and \`aiq long say\` sends the agent on.`;
    needUser(verdict, 'check', reason);
    return;
  }
  const output = result.timedOut ? `${result.output}\n(ended at its time limit)` : result.output;
  setPendingPrompt(prompts, { kind: 'continue', cause: 'check', refused: null, check: { command, output } });
  preferAccount(route, route.account);
}
