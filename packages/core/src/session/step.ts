/**
 * The session machine. An event changes facts; `decide` then looks at all facts afresh, so what happens next never
 * depends on which event came last.
 */

import { copyOf } from '../copy.ts';
import { followingClock } from './clock.ts';
import type { Draft } from './draft.ts';
import { notifyUser, record } from './draft.ts';
import { endLaunch, launchExited, launchFailed, launchGone } from './ending.ts';
import { endUnhooked } from './guard.ts';
import { hear } from './hear.ts';
import { reviewHold } from './hold.ts';
import { hasTurnEnded, judgeTurn, pursueJudgement, reopen, takeFindings } from './judge.ts';
import type { Launch } from './launch.ts';
import { isAtWork, isBusy, isHeldBack, isIdle, turnIs } from './launch.ts';
import type { Effect, LaunchEvent, SessionEvent, World } from './protocol.ts';
import { startLaunch, wakeOrReplace } from './put-to-work.ts';
import { closeAsks } from './records/asks.ts';
import { setPid } from './records/cli.ts';
import { startFreshBecause } from './records/continuity.ts';
import { saveRestorePoint, takeNumber } from './records/counters.ts';
import { announce } from './records/episode.ts';
import { setFirstCheck } from './records/job.ts';
import { endSession, listAwaitedCommands, setOutcome, setPaused } from './records/lifecycle.ts';
import { countWorkingTime } from './records/meter.ts';
import { setOutlook, watchDeadline } from './records/outlook.ts';
import { queueContinue } from './records/prompts.ts';
import { takeFingerprint } from './records/quota-wait.ts';
import { preferAccount, setAside } from './records/route.ts';
import { clearHalt, endJudging } from './records/verdict.ts';
import { restartSubmitTime } from './records/work.ts';
import type { Outcome, Session } from './state.ts';
import { NO_OUTLOOK } from './state.ts';
import { IN_DOUBT, statusOf } from './status.ts';
import { assign, changeBounds, drain, followPause, resume, say, startJob } from './steer.ts';
import { wrapUpTime } from './stop-time.ts';
import { takeSurvey } from './stuck.ts';
import { superviseLaunch } from './supervise.ts';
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
    case 'unresumable':
      startFreshBecause(session.continuity, 'the conversation has lost its contents');
      preferAccount(session.route, launch.account);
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

function apply(draft: Draft, event: SessionEvent): void {
  const { session } = draft;
  const { launch, verdict } = session;
  if ('token' in event) {
    if (launch?.token === event.token) applyToLaunch(draft, launch, event);
    return;
  }
  switch (event.type) {
    case 'created':
      startJob(draft);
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
      say(draft, event.text);
      break;
    case 'pause':
      setPaused(session, true);
      break;
    case 'resume':
      resume(draft, event);
      break;
    case 'set':
      changeBounds(draft, event.changes);
      if (event.fault && session.job) setFirstCheck(session.job, event.fault);
      break;
    case 'assign':
      assign(draft, event.start);
      break;
    case 'attach':
      if (verdict.halt?.kind === 'needs-you' && verdict.halt.cause === 'crashes') reopen(draft);
      else if (verdict.halt && !session.prompts.pending && !launch && !session.paused) startLaunch(draft);
      break;
    case 'undo':
      takeNumber(draft, 'restorePoints');
      break;
    case 'tick':
      break;
  }
}

/** Past the stop time nothing works, and from the wrap-up before it nothing new starts. */
function keepStopTime(draft: Draft): void {
  const { session } = draft;
  const { stopAt } = session.settings;
  const busy = session.launch !== null && (isBusy(session.launch) || session.outlook.lull?.kind === 'background');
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
  if (followPause(draft) && !session.outcome) {
    const { occupant } = draft.world;
    if (occupant) setOutlook(draft, { wait: { kind: 'workspace', occupant } });
    if (!verdict.halt) keepStopTime(draft);
    if (!session.outcome) return;
  }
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
  const { route, verdict } = session;
  const status = statusOf(session, world.now);
  const changed = status.state !== statusOf(before, world.now).state || route.account !== before.route.account;
  if (changed || event.type === 'created')
    record(draft, { type: 'state', state: status.state, reason: status.reason, account: route.account });
  const isEmpty = ({ launch, outlook, paused }: Session) =>
    !launch && (paused || (outlook.wait?.kind ?? 'pause') !== 'pause');
  if (isEmpty(session) && !isEmpty(before) && !session.outcome) draft.effects.push({ type: 'show' });
  if (verdict.inDoubt && !before.verdict.inDoubt && !session.prompts.pending) notifyUser(draft, 'needs-you', IN_DOUBT);
  // The report's diff needs an end, and the user may now change the tree.
  if (session.job && verdict.halt?.kind === 'needs-you' && !before.verdict.halt && verdict.halt.cause !== 'crashes')
    saveRestorePoint(draft, 'needs you');
  announce(draft, status);
}

export function step(before: Session, event: SessionEvent, world: World): { session: Session; effects: Effect[] } {
  if (before.endedAt !== null && event.type !== 'resume' && event.type !== 'undo')
    return { session: before, effects: [] };
  const launch = before.launch && followingClock(before.launch, world.now);
  const session = copyOf({ ...before, launch, outlook: NO_OUTLOOK });
  const draft: Draft = { session, world, effects: [] };
  if (session.launch) countWorkingTime(session.launch.meter, false, world.now);
  if (session.launch) closeAsks(session.launch, ({ reply }) => reply !== null);
  apply(draft, event);
  if (session.endedAt !== null) return { session, effects: draft.effects };
  decide(draft);
  if (session.launch) countWorkingTime(session.launch.meter, isAtWork(session.launch), world.now);
  report(draft, before, event);
  if (session.endedAt !== null) session.outlook = NO_OUTLOOK;
  return { session, effects: draft.effects };
}
