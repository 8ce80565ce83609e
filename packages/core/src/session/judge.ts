/** What a turn that ended well means for the session: done, blocked, a check, or more work. */

import type { Headroom } from '../headroom.ts';
import { headrooms } from '../headroom.ts';
import type { Findings, Inquiry } from '../job/check.ts';
import { firstCheckOf, MOST_ROUNDS } from '../job/check.ts';
import { addCall, addDoubtfulTurnEnd, knowTree, TURN_END } from '../job/progress.ts';
import { disputeWords } from '../job/review.ts';
import type { Ending } from '../job/rules.ts';
import { doneReason, nextStep, reviewFor } from '../job/rules.ts';
import type { ContinueCause } from '../messages.ts';
import type { NoteFacts, NoteStatus } from '../note.ts';
import { unreadRequests } from '../spending/tally.ts';
import { HOUR, MINUTE, SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import type { Launch } from './launch.ts';
import { isBusy, isHeldBack, lastFailure, turnIs, wrapUpOf } from './launch.ts';
import { accountOf, needOf } from './options.ts';
import type { ActionOf } from './protocol.ts';
import { saveRestorePoint, takeNumber } from './records/counters.ts';
import { forgetFailedLaunches, forgetFailedTurns, setPause } from './records/failures.ts';
import { forgiveJob, setFirstCheck, takeReview } from './records/job.ts';
import { dropNoteRequest, requestNote, setGoOn, setRefusedWrapUp } from './records/mail.ts';
import { setAlarm, setOutlook, watchDeadline } from './records/outlook.ts';
import { queueContinue, setPendingPrompt } from './records/prompts.ts';
import { acceptTree } from './records/quota-wait.ts';
import { avoidAccount, preferAccount } from './records/route.ts';
import { changeSettings } from './records/settings.ts';
import {
  awaitCheck,
  beginJudging,
  changeJudging,
  clearVerdict,
  countFailedCheck,
  declareDone,
  endJudging,
  needUser,
  rememberPass,
  setInDoubt,
} from './records/verdict.ts';
import { markJudged } from './records/words.ts';
import { setTurn } from './records/work.ts';
import type { Handoff, Judging } from './state.ts';
import { wrapUpTime } from './stop-time.ts';

/** A vendor that winds a turn down by itself does so at about 95%. */
const WIND_DOWN_LEFT_PCT = 6;
/** A scheduled prompt waits for a turn to end, and comes with some jitter. */
const WAKE_UP_SLACK_MS = 2 * MINUTE;
/** An agent may schedule its next look an hour ahead. Anything later is no wait for this job's work. */
const LATEST_WAKE_UP_MS = HOUR + WAKE_UP_SLACK_MS;
/** Start times of processes come from another clock than aiq's. */
const START_SLACK_MS = SECOND;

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
  if (session.job) forgiveJob(session.job);
  // The turn that may have ended on the last launch's wrap-up is over, and what the user asks now takes its place.
  if (session.launch?.mail.cancelsWrapUp && turnIs(session.launch, 'ended')) setGoOn(session.launch.mail, null);
  const { stopAt } = session.settings;
  // From the wrap-up on nothing new would start, so for an agent at rest the stop time has as good as come.
  const isAtWork = session.launch !== null && isBusy(session.launch);
  if (stopAt !== null && world.now >= (isAtWork ? stopAt : wrapUpTime(session, stopAt)))
    changeSettings(session.settings, { stopAt: null });
}

function inquire(draft: Draft, inquiry: Inquiry): void {
  const id = takeNumber(draft, 'serial');
  awaitCheck(draft.session.verdict, id);
  draft.effects.push({ type: 'check', id, inquiry });
}

export function runFirstCheck(draft: Draft): void {
  inquire(draft, { runsCheck: true, passedOn: null, editsSince: null, wantsCautions: false });
}

/** `answer` stands for the note of an agent that was asked for one, and may not write files. */
export function judgeLater(
  draft: Draft,
  launch: Launch,
  cut: ContinueCause | null,
  asked: boolean,
  answer: NoteFacts | null = null,
): void {
  const note = validNote(draft, launch) ?? answer;
  // An agent that has just said that work remains is believed, whatever it ran afterwards.
  const noteInDoubt = note !== null && note.writtenAt < launch.work.editedAt && !(asked && note.status === 'continue');
  // A note that says `continue` is cheap to ask for again, and an edit after it may have finished the work.
  // One that says `complete` counted on the subagents, whose work has been cut short since.
  const holds = note?.status === 'continue' ? !noteInDoubt : note?.status !== 'complete' || !launch.work.subagentsCut;
  beginJudging(draft.session.verdict, { endedAt: draft.world.now, note: holds ? note : null, noteInDoubt, cut, asked });
}

/** Has a note that says `complete` or `blocked` judged before any successor starts, and returns whether there is one. */
export function heedNote(draft: Draft, launch: Launch, cut: ContinueCause | null): boolean {
  const { verdict, prompts } = draft.session;
  const note = validNote(draft, launch);
  if (!note || note.status === 'continue' || note.writtenAt <= launch.words.judgedAt) return false;
  if (verdict.halt || verdict.judging) return true;
  setPendingPrompt(prompts, null);
  judgeLater(draft, launch, cut, false);
  return true;
}

export function sendWake(draft: Draft, launch: Launch, id: number, brief: ActionOf<'wake'>['brief']): void {
  setTurn(launch.work, { kind: 'prompting', via: 'wake', since: draft.world.now, failure: lastFailure(launch) });
  draft.effects.push({ type: 'wake', token: launch.token, id, brief });
}

function roomsOf(draft: Draft, launch: Launch): Headroom[] {
  const account = accountOf(draft, launch.account);
  return account ? headrooms(account, needOf(draft), draft.world.policy, draft.world.now) : [];
}

/** Returns whether the agent could be asked. */
function askForNote(draft: Draft, launch: Launch | null): boolean {
  if (
    !launch ||
    isHeldBack(launch) ||
    launch.pane.dialog ||
    roomsOf(draft, launch).some(({ room, burn }) => room < burn)
  )
    return false;
  sendWake(draft, launch, requestNote(draft, launch.mail, 'turn-ended'), { ask: 'turn-ended' });
  record(draft, { type: 'asked', kind: 'note', account: launch.account });
  return true;
}

/** The end of a turn near a limit may be the vendor's doing. */
function mayBeWoundDown(draft: Draft, launch: Launch): boolean {
  const { world } = draft;
  // The reading of a turn's last request comes after its end, and a reset that no reading shows may be late.
  const left = ({ window, burn }: Headroom) =>
    100 - window.usedPct - burn * Math.min(1, unreadRequests(launch.meter, window));
  const windsDown = world.traits[launch.provider]?.windsDown ?? false;
  return windsDown && roomsOf(draft, launch).some((room) => left(room) <= WIND_DOWN_LEFT_PCT);
}

/** Whether the turn is really over: the user's own Stop hook may yet send the agent back. A wrap-up is over all the same. */
export function hasTurnEnded(draft: Draft, launch: Launch): boolean {
  const { turn } = launch.work;
  const { seen } = launch.pane;
  if (turn.kind !== 'ended' || isBusy(launch) || watchDeadline(draft, turn.at) === 'ahead') return false;
  const wrapUp = wrapUpOf(launch);
  if (
    launch.ending ||
    (wrapUp?.deliveredAt && wrapUp.cause !== 'turn-ended') ||
    (seen && seen.at >= turn.at && !seen.busy)
  )
    return true;
  return watchDeadline(draft, turn.at + draft.world.policy.silenceMs) === 'passed';
}

/** The agent has ended its turn, and its subagents are through. */
export function judgeTurn(draft: Draft, launch: Launch): void {
  const { verdict, prompts, route, job } = draft.session;
  const request = launch.mail.noteRequest?.deliveredAt ? launch.mail.noteRequest : null;
  const asked = request?.kind === 'wrap-up' && request.cause === 'turn-ended';
  const wrapUp = request?.kind === 'wrap-up' && !asked ? request.cause : null;
  // The main agent may never have heard of what stopped its subagents, whose work is unfinished all the same.
  const isCut = launch.work.subagentsCut || launch.mail.cancelsWrapUp;
  const cause = wrapUp ?? (isCut ? (route.draining ? 'drain' : 'quota') : null);
  const isLow = cause === 'quota' && !(launch.mail.cancelsWrapUp && wrapUp === null);
  const answer = asked && launch.work.turn.kind === 'ended' ? launch.work.turn.says : null;
  setGoOn(launch.mail, null);
  setRefusedWrapUp(launch.mail, false);
  setTurn(launch.work, { kind: 'idle', failure: null });
  if (wrapUpOf(launch)) dropNoteRequest(launch.mail);
  if (verdict.halt || prompts.pending) return;

  // Without its subagents the account may look fine again, and would take the session back only to run low.
  if (isLow) avoidAccount(route, launch.account);
  const cut = cause && (cause === 'drain' ? 'drain' : 'quota');
  if (job) {
    if (mayBeWoundDown(draft, launch)) addDoubtfulTurnEnd(job.progress, noteAge(draft, launch) === 'current');
    else addCall(job.progress, TURN_END);
    // What the user has just said comes before any verdict.
    if (prompts.inbox.length === 0 || cut) judgeLater(draft, launch, cut, asked, answer);
  } else if (!heedNote(draft, launch, cut)) {
    const saysContinue = noteAge(draft, launch) === 'current' && (asked || (request !== null && launch.meter.low));
    if (cut || saysContinue) queueContinue(draft, cut ?? 'quota');
    else if (!asked && prompts.inbox.length === 0 && mayBeWoundDown(draft, launch))
      setInDoubt(verdict, !askForNote(draft, launch));
  }
}

/** Until when the agent is left to the background work that it started since it was last prompted. */
function awaitsUntil(
  { session: { launch }, world: { now, policy } }: Draft,
  { endedAt, awaited }: Judging,
): number | null {
  if (!launch) return null;
  // Its commands have their grace, and the judgement goes on once they are gone.
  if (launch.ending) return awaited && launch.ending.graceUntil > now ? launch.ending.graceUntil : null;
  const { seen } = launch.pane;
  const commands =
    seen?.commands && seen.newestCommandAt > launch.words.promptedAt - START_SLACK_MS
      ? [endedAt + policy.commandGraceMs]
      : [];
  // One that recurs would renew the wait for ever, so it gets no longer than a command does.
  const wakeUps = launch.work.wakeUps.flatMap(({ at, recurring }) =>
    at <
    (recurring
      ? Math.max(launch.startedAt, launch.words.promptedAt) + policy.commandGraceMs
      : endedAt + LATEST_WAKE_UP_MS)
      ? at + WAKE_UP_SLACK_MS
      : [],
  );
  const until = Math.max(0, ...commands, ...wakeUps);
  return until > now ? until : null;
}

function sendBack(draft: Draft, findings: Findings, status: NoteStatus | null): void {
  const { verdict, prompts, route, settings, launch } = draft.session;
  countFailedCheck(verdict, findings, status ?? (launch && mayBeWoundDown(draft, launch) ? 'continue' : null));
  if (verdict.unchanged.rounds >= MOST_ROUNDS) {
    const reason = `The check still fails after ${MOST_ROUNDS} rounds that changed nothing. \`aiq long say . TEXT\` sends the agent on. \`aiq long report\` shows the output.`;
    needUser(verdict, 'check', reason);
    return;
  }
  const output = `${findings.check?.output}${findings.check?.timedOut ? '\n(ended at its time limit)' : ''}`;
  setPendingPrompt(prompts, {
    kind: 'continue',
    cause: 'check',
    refused: null,
    check: { command: settings.until ?? '', output },
  });
  if (route.avoided === null) preferAccount(route, route.account);
}

/** Takes the judgement of the last turn as far as it can go now. */
export function pursueJudgement(draft: Draft, judging: Judging): void {
  const { session, world } = draft;
  const { verdict, settings, route, launch, job } = session;
  const until = awaitsUntil(draft, judging);
  if (judging.awaited && until === null) changeJudging(verdict, { findings: null, awaited: false });
  const { note, noteInDoubt, cut, asked, findings } = verdict.judging ?? judging;
  const ending: Ending = {
    status: note?.status ?? null,
    statusInDoubt: noteInDoubt,
    hasCheck: settings.until !== null,
    findings,
    cut: cut !== null,
    awaits: until !== null,
    userPresent: world.userPresent,
    asked,
    firstCheck: job?.firstCheck ?? null,
    reviews: settings.review ? (job?.reviews ?? null) : null,
  };
  const ruled = nextStep(ending);
  // Only a job is sent on when nothing cut it short.
  const next = job || cut || ['inquire', 'blocked', 'done'].includes(ruled) ? ruled : 'rest';
  if (next === 'inquire') {
    inquire(draft, {
      runsCheck: ending.hasCheck && (note?.status !== 'blocked' || findings !== null),
      passedOn: asked ? verdict.passedOn : null,
      editsSince: noteInDoubt ? (note?.writtenAt ?? null) : null,
      wantsCautions: note?.status === 'complete' || asked,
      review: reviewFor(ending),
    });
  } else if (next === 'await' && until !== null) {
    changeJudging(verdict, { awaited: true });
    setOutlook(draft, { lull: { kind: 'background', until } });
    setAlarm(draft, until);
  } else if (next === 'leave') setOutlook(draft, { lull: { kind: 'user-present' } });
  if (next === 'inquire' || next === 'await' || next === 'leave') return;

  endJudging(verdict);
  if (launch) markJudged(launch.words, note?.writtenAt ?? 0);
  if (job && findings?.review) takeReview(job, findings.review);
  if (next === 'disputed') {
    const reason = `${disputeWords(findings?.review ?? null)} \`aiq long say . TEXT\` sends the agent on.`;
    needUser(verdict, 'review', reason, { detail: job?.reviews.open ?? null });
  } else if (next === 'revise') {
    queueContinue(draft, 'review');
    if (route.avoided === null) preferAccount(route, route.account);
  } else if (next === 'blocked') {
    const reason = 'The agent is blocked. `aiq long say . TEXT` answers it. `aiq long report` shows its whole note.';
    needUser(verdict, 'blocked', reason, { detail: note?.question ?? null });
  } else if (next === 'done') {
    declareDone(verdict, doneReason(ending));
    saveRestorePoint(draft, 'done');
  } else if (next === 'send-back' && findings) sendBack(draft, findings, findings.edited ? null : ending.status);
  else if (next === 'send-on' || (next === 'ask' && !askForNote(draft, launch))) {
    queueContinue(draft, cut ?? 'unfinished');
    if (cut === null && route.avoided === null) preferAccount(route, route.account);
  }
}

export function takeFindings(draft: Draft, findings: Findings): void {
  const { verdict, settings, job } = draft.session;
  const { check, after } = findings;
  const first = verdict.judging === null;
  awaitCheck(verdict, null);
  changeJudging(verdict, { findings });
  const reused =
    check?.ok && findings.before === verdict.passedOn && verdict.judging?.asked && verdict.passedOn !== null;
  if (check && !reused)
    record(draft, { type: 'check', command: settings.until ?? '', ...(first && { first }), ...check });
  if (findings.review) record(draft, { type: 'review', ...findings.review });
  rememberPass(verdict, check?.ok ? after : null);
  if (!job) return;
  if (check && (first || !job.firstCheck)) setFirstCheck(job, firstCheckOf(check));
  if (first || findings.before !== after) knowTree(job.progress, after);
}
