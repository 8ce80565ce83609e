/** What the user can do to a session from outside its pane. */

import { answerAsk } from './asks.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { endLaunch } from './ending.ts';
import { judgeLater, reopen, runFirstCheck } from './judge.ts';
import type { Launch } from './launch.ts';
import { isBusy, isIdle } from './launch.ts';
import type { SessionEvent } from './protocol.ts';
import { markHeard } from './records/cli.ts';
import { leaveJob } from './records/continuity.ts';
import { saveRestorePoint } from './records/counters.ts';
import { beginJob, sendRules, setFirstCheck } from './records/job.ts';
import { pauseLaunch, reviveSession, setPaused } from './records/lifecycle.ts';
import { restartGateWait } from './records/meter.ts';
import { markAttended } from './records/pane.ts';
import { addToInbox, queueContinue, setPendingPrompt } from './records/prompts.ts';
import { avoidAccount, preferAccount, replaceObstacles, setDraining } from './records/route.ts';
import { changeSettings } from './records/settings.ts';
import { forgetFindings } from './records/verdict.ts';
import { markPrompted } from './records/words.ts';
import { restartSubmitTime } from './records/work.ts';
import type { Session } from './state.ts';
import { cutShort } from './turns.ts';

type EventOf<Type> = Extract<SessionEvent, { type: Type }>;

export function startJob(draft: Draft): void {
  saveRestorePoint(draft, 'start');
  if (draft.session.settings.until !== null) runFirstCheck(draft);
}

export function drain(draft: Draft): void {
  const { launch, prompts, route } = draft.session;
  if (launch?.ending) {
    endLaunch(draft, launch, launch.ending.why, 0);
    return;
  }
  if (prompts.pending) reopen(draft);
  setDraining(route, launch !== null);
  avoidAccount(route, route.account);
}

export function say(draft: Draft, text: string): void {
  const { launch } = draft.session;
  reopen(draft);
  if (!launch || !answerAsk(draft, launch, text)) addToInbox(draft, text);
  if (launch) markPrompted(launch.words, draft.world.now);
  record(draft, { type: 'message', text });
}

export function changeBounds(draft: Draft, changes: EventOf<'set'>['changes']): void {
  const { session } = draft;
  const { settings, verdict, launch, prompts } = session;
  const isNewCheck = changes.until !== undefined && changes.until !== settings.until;
  changeSettings(settings, changes);
  record(draft, { type: 'set', changes });
  if (!isNewCheck) return;
  if (!session.job) beginJob(session);
  if (session.job) setFirstCheck(session.job, null);
  sendRules(draft);
  forgetFindings(verdict);
  if (prompts.pending?.kind === 'continue' && prompts.pending.check)
    setPendingPrompt(prompts, { ...prompts.pending, cause: 'unfinished', check: null });
  if (session.counters.launches === 0 && settings.until !== null) runFirstCheck(draft);
  const { halt } = verdict;
  if (!halt || (halt.kind === 'needs-you' && halt.cause !== 'check')) return;
  // The old check decided that.
  reopen(draft);
  if (launch && isIdle(launch)) judgeLater(draft, launch, null, false);
  else queueContinue(draft, 'unfinished');
}

function restartInPlace(draft: Draft, launch: Launch, why: string, graceMs?: number): void {
  if (isBusy(launch)) cutShort(draft, launch, 'resumed');
  preferAccount(draft.session.route, launch.account);
  endLaunch(draft, launch, why, graceMs);
}

export function resume(draft: Draft, { changes, account, relaunch }: EventOf<'resume'>): void {
  const { session } = draft;
  const { until, stopAt, ...rest } = changes;
  const { launch, verdict } = session;
  const isLeftOver = session.endedAt !== null || verdict.halt?.kind === 'needs-you';
  const rests =
    isLeftOver || (!session.paused && (!launch || verdict.halt !== null || (isIdle(launch) && !verdict.judging)));
  if (session.endedAt !== null) {
    reviveSession(session);
    saveRestorePoint(draft, 'resumed');
  }
  if (rests || session.paused) record(draft, { type: 'resumed' });
  setPaused(session, false);
  if (rests) reopen(draft);
  if (rests && session.job) queueContinue(draft, 'resumed');
  const confines = rest.intent?.permission === 'sandbox' && session.settings.intent.permission !== 'sandbox';
  const frees = rest.intent?.permission === 'bypass' && session.settings.intent.permission === 'sandbox';
  // A running CLI cannot be put into the sandbox or taken out of it.
  if (launch && (confines || frees))
    restartInPlace(draft, launch, confines ? 'it is to go on in the sandbox' : 'it is to go on outside the sandbox', 0);
  changeSettings(session.settings, rest);
  const bounds = { ...(until !== undefined && { until }), ...(stopAt !== undefined && { stopAt }) };
  if (Object.keys(bounds).length > 0) changeBounds(draft, bounds);
  if (launch && relaunch) restartInPlace(draft, launch, 'the user changed its options');
  if (account) preferAccount(session.route, account);
}

export function assign(draft: Draft, { settings, route, prompts }: Session): void {
  const { session } = draft;
  reopen(draft);
  setPaused(session, false);
  changeSettings(session.settings, settings);
  replaceObstacles(session.route, route.obstacles);
  preferAccount(session.route, route.preferred);
  beginJob(session);
  leaveJob(session.continuity, settings.providers[0]);
  setPendingPrompt(session.prompts, prompts.pending);
  if (session.launch) endLaunch(draft, session.launch, 'it was given a new job', 0);
  startJob(draft);
}

/** Holds the launch's requests for as long as the user or the workspace's occupant wants, and returns whether they do. */
export function followPause(draft: Draft): boolean {
  const { session, world } = draft;
  const { launch } = session;
  const paused = session.paused || world.occupant !== null;
  if (!launch || launch.paused === paused) return paused;
  pauseLaunch(launch, paused);
  // No deadline has run meanwhile.
  markHeard(launch.cli, world.now);
  markAttended(launch.pane, world.now);
  restartGateWait(launch.meter, world.now);
  restartSubmitTime(launch.work, world.now);
  if (session.verdict.judging) forgetFindings(session.verdict);
  return paused;
}
