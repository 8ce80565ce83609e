/**
 * The session machine. An event changes facts; `decide` then looks at all facts afresh, so what happens next never
 * depends on which event came last.
 */

import { copyOf } from '../copy.ts';
import { answerAsk } from './asks.ts';
import { followingClock } from './clock.ts';
import type { Draft } from './draft.ts';
import { notifyUser, record } from './draft.ts';
import { endLaunch, launchExited, launchFailed, launchGone } from './ending.ts';
import { endUnhooked } from './guard.ts';
import { hear } from './hear.ts';
import { reviewHold } from './hold.ts';
import { hasTurnEnded, judgeTurn, pursueJudgement, reopen, runFirstCheck, takeFindings } from './judge.ts';
import type { Launch } from './launch.ts';
import { isAtWork, isBusy, isHeldBack, isIdle, turnIs } from './launch.ts';
import type { Effect, LaunchEvent, SessionEvent, World } from './protocol.ts';
import { startLaunch, wakeOrReplace } from './put-to-work.ts';
import { closeAsks } from './records/asks.ts';
import { setPid } from './records/cli.ts';
import { saveRestorePoint } from './records/counters.ts';
import { announce } from './records/episode.ts';
import { endSession, listAwaitedCommands, setOutcome } from './records/lifecycle.ts';
import { countWorkingTime } from './records/meter.ts';
import { watchDeadline } from './records/outlook.ts';
import { addToInbox, queueContinue } from './records/prompts.ts';
import { takeFingerprint } from './records/quota-wait.ts';
import { avoidAccount, preferAccount, setAside, setDraining } from './records/route.ts';
import { clearHalt, endJudging } from './records/verdict.ts';
import { markPrompted } from './records/words.ts';
import { restartSubmitTime } from './records/work.ts';
import type { Outcome, Session } from './state.ts';
import { NO_OUTLOOK } from './state.ts';
import { IN_DOUBT, statusOf } from './status.ts';
import { takeSurvey } from './stuck.ts';
import { superviseLaunch, wrapUpTime } from './supervise.ts';
import { giveUpWake, takeLook, watchLaunch } from './watch.ts';

function applyToLaunch(draft: Draft, launch: Launch, event: LaunchEvent): void {
  const { session, world } = draft;
  switch (event.type) {
    case 'started':
      if (launch.cli.pid === null) restartSubmitTime(launch.work, world.now);
      setPid(launch.cli, event.pid);
      break;
    case 'not-started':
      if (event.obstacle) setAside(session.route, launch.account, event.obstacle, world.now);
      else launchFailed(draft, launch, 'The agent could not be started', event.reason);
      launchGone(draft, launch, { ended: [], left: [] });
      break;
    case 'heard':
      for (const heard of event.signals) hear(draft, launch, heard);
      break;
    case 'cut-off':
      endUnhooked(draft, launch, 'cut-off');
      break;
    case 'looked':
      takeLook(draft, launch, event.sight);
      break;
    case 'wake-failed':
      giveUpWake(draft, launch);
      break;
    case 'exited':
      launchExited(draft, launch, event);
      break;
    case 'awaiting-commands':
      listAwaitedCommands(launch, event.commands);
      break;
    case 'gone':
      launchGone(draft, launch, event);
      break;
  }
}

function drain(draft: Draft): void {
  const { launch, prompts, route } = draft.session;
  if (launch?.ending) {
    endLaunch(draft, launch, launch.ending.why, 0);
    return;
  }
  if (prompts.pending) reopen(draft);
  setDraining(route, launch !== null);
  avoidAccount(route, route.account);
}

function apply(draft: Draft, event: SessionEvent): void {
  const { session } = draft;
  const { launch, verdict } = session;
  if ('token' in event) {
    if (launch?.token === event.token) applyToLaunch(draft, launch, event);
    return;
  }
  switch (event.type) {
    case 'created':
      saveRestorePoint(draft, 'start');
      if (session.settings.until !== null) runFirstCheck(draft);
      break;
    case 'checked':
      if (verdict.checkId === event.id) takeFindings(draft, event.findings);
      break;
    case 'surveyed':
      takeSurvey(draft, event.tree);
      break;
    case 'fingerprinted':
      takeFingerprint(draft, event.tree);
      break;
    case 'drain':
      drain(draft);
      break;
    case 'stop':
      setOutcome(session, 'stopped');
      break;
    case 'say':
      reopen(draft);
      if (!launch || !answerAsk(draft, launch, event.text)) addToInbox(draft, event.text);
      if (launch) markPrompted(launch.words, draft.world.now);
      record(draft, { type: 'message', text: event.text });
      break;
    case 'attach':
      if (verdict.halt?.kind === 'needs-you' && verdict.halt.cause === 'crashes') reopen(draft);
      else if (verdict.halt && !session.prompts.pending && !launch) startLaunch(draft);
      break;
    case 'tick':
      break;
  }
}

/** Past the stop time nothing works, and from the wrap-up before it nothing new starts. */
function keepStopTime(draft: Draft): void {
  const { session } = draft;
  const { stopAt } = session.settings;
  const busy = session.launch !== null && isBusy(session.launch);
  if (stopAt === null || (!busy && !session.prompts.pending)) return;
  if (watchDeadline(draft, busy ? stopAt : wrapUpTime(session, stopAt)) === 'passed') setOutcome(session, 'stop-time');
}

function close(draft: Draft, outcome: Outcome): void {
  const { session } = draft;
  endJudging(session.verdict);
  if (!session.launch) {
    endSession(session, draft.world.now);
    record(draft, { type: 'ended', outcome });
    saveRestorePoint(draft, 'end');
    draft.effects.push({ type: 'close' });
  } else if (outcome === 'stopped') endLaunch(draft, session.launch, 'the user stopped the session', 0);
  else endLaunch(draft, session.launch, 'the stop time came');
}

function decide(draft: Draft): void {
  const { session } = draft;
  const { verdict, prompts, route } = session;
  const running = session.launch?.ending ? null : session.launch;
  if (session.launch && !session.outcome && hasTurnEnded(draft, session.launch)) judgeTurn(draft, session.launch);
  if (verdict.judging && verdict.checkId === null && !session.outcome) pursueJudgement(draft, verdict.judging);
  const retryAt = verdict.halt?.kind === 'needs-you' ? verdict.halt.retryAt : null;
  if (retryAt !== null && watchDeadline(draft, retryAt) === 'passed') clearHalt(verdict);

  if ((!running || isIdle(running)) && prompts.inbox.length > 0 && !prompts.pending && !verdict.halt) {
    queueContinue(draft, 'message');
    if (!route.draining) preferAccount(route, route.account);
  }
  keepStopTime(draft);
  if (session.outcome) {
    close(draft, session.outcome);
    return;
  }
  if (running && isIdle(running) && prompts.pending && !verdict.halt) wakeOrReplace(draft, running, prompts.pending);
  if (!session.launch && !verdict.halt && verdict.checkId === null) startLaunch(draft);
  if (running && turnIs(running, 'held') && !running.ending) reviewHold(draft, running);
  if (session.launch && !isHeldBack(session.launch)) superviseLaunch(draft, session.launch);
  if (session.launch && !isHeldBack(session.launch)) watchLaunch(draft, session.launch);
  // Those two can cut a turn short whose note has a verdict.
  if (verdict.judging?.cut && verdict.checkId === null) pursueJudgement(draft, verdict.judging);
}

/** Records a change of state, and tells the user what is new since `before`. */
function report(draft: Draft, before: Session, event: SessionEvent): void {
  const { session, world } = draft;
  const { route, outlook, verdict } = session;
  const status = statusOf(session, world.now);
  const changed = status.state !== statusOf(before, world.now).state || route.account !== before.route.account;
  if (changed || event.type === 'created')
    record(draft, { type: 'state', state: status.state, reason: status.reason, account: route.account });
  if (!session.launch && outlook.wait && outlook.wait.kind !== 'pause' && (before.launch || !before.outlook.wait))
    draft.effects.push({ type: 'show' });
  if (verdict.inDoubt && !before.verdict.inDoubt && !session.prompts.pending) notifyUser(draft, 'needs-you', IN_DOUBT);
  announce(draft, status);
}

export function step(before: Session, event: SessionEvent, world: World): { session: Session; effects: Effect[] } {
  if (before.endedAt !== null) return { session: before, effects: [] };
  const launch = before.launch && followingClock(before.launch, world.now);
  const session = copyOf({ ...before, launch, outlook: NO_OUTLOOK });
  const draft: Draft = { session, world, effects: [] };
  if (session.launch) countWorkingTime(session.launch.meter, false, world.now);
  if (session.launch) closeAsks(session.launch, ({ reply }) => reply !== null);
  apply(draft, event);
  decide(draft);
  if (session.launch) countWorkingTime(session.launch.meter, isAtWork(session.launch), world.now);
  report(draft, before, event);
  return { session, effects: draft.effects };
}
