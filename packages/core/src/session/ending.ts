/** How launches end, whether aiq ends them or they exit. */

import { windowsFor } from '../headroom.ts';
import { isGuarded } from '../spending/billing.ts';
import { unreadUse } from '../spending/tally.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { heedNote, judgeTurn, noteAge } from './judge.ts';
import type { Launch } from './launch.ts';
import { awaitsAnswer, isBusy, turnIs, wrapUpOf } from './launch.ts';
import { accountOf, needOf } from './options.ts';
import type { LaunchEvent, Remains } from './protocol.ts';
import { inherit, setStaleWrapUp, startFreshBecause } from './records/continuity.ts';
import { saveRestorePoint, takeNumber } from './records/counters.ts';
import { countFailedLaunch, forgetFailedLaunches, setPause } from './records/failures.ts';
import { setWarning } from './records/job.ts';
import { beginEnding, setLaunch, setOutcome } from './records/lifecycle.ts';
import { queueContinue } from './records/prompts.ts';
import { preferAccount, setAside, setDraining, tieTo } from './records/route.ts';
import { needUser } from './records/verdict.ts';
import { failuresOn } from './state.ts';
import { cutShort, interruptTurn, isOnlyAsked } from './turns.ts';

/** Failed launches in a row after which the user is asked. */
const MOST_FAILED_LAUNCHES = 5;
/** Slow further tries for a CLI that will not start, which is also how a machine with no network yet looks. */
const SLOW_RETRIES = 8;
/** A launch that worked this long wipes out the failures before it. */
const HEALTHY_MS = 5 * MINUTE;

/** Holds the agent's requests back, gives its commands their grace, and ends it. */
export function endLaunch(draft: Draft, launch: Launch, why: string, graceMs?: number): void {
  // A launch that worked until aiq ended it breaks a run of failures.
  if (launch.cli.answered && !launch.ending) forgetFailedLaunches(draft.session.failures);
  endProcessesOf(draft, launch, why, graceMs);
}

export function endProcessesOf(draft: Draft, launch: Launch, why: string, graceMs = draft.world.policy.commandGraceMs) {
  const { session, world, effects } = draft;
  const account = accountOf(draft, launch.account);
  if (!launch.ending) effects.push({ type: 'end', token: launch.token });
  if (!launch.ending && account && isGuarded(account, world.now)) {
    const pct = unreadUse(launch.meter, session.usage.burn, windowsFor(account, needOf(draft)));
    effects.push({ type: 'unread', account: account.id, pct });
  }
  beginEnding(launch, why, world.now + graceMs);
}

/** Spaces and caps the tries after a launch that crashed or never got going. */
export function launchFailed(draft: Draft, launch: Launch, why: string, detail: string | null = null): void {
  const { session, world } = draft;
  const { failures, route, verdict } = session;
  const { account, cli } = launch;
  if ((cli.answered || !session.prompts.pending) && world.now - launch.startedAt > HEALTHY_MS)
    forgetFailedLaunches(failures);
  countFailedLaunch(failures, account);
  preferAccount(route, account);
  // A fresh start that fails too shows that the conversation was not at fault.
  startFreshBecause(session.continuity, null);
  if (!cli.answered && failuresOn(session, account) > 1)
    setAside(route, account, { kind: 'dialog', reason: 'its last launch failed' }, world.now);
  if (!cli.answered) draft.effects.push({ type: 'scout' });
  if (verdict.halt) return;
  const times = failures.launches.length;
  if (times < MOST_FAILED_LAUNCHES) {
    const until = world.now + backoff(times - 2, SECOND, MINUTE);
    setPause(failures, times === 1 ? null : { until, why, ...(!cli.answered && { account }) });
    return;
  }
  const slow = times - MOST_FAILED_LAUNCHES;
  const retryAt = !cli.answered && slow < SLOW_RETRIES ? world.now + backoff(slow, MINUTE, 60 * MINUTE) : null;
  needUser(verdict, 'crashes', `${why}, ${times} times in a row. \`aiq long attach\` tries again.`, {
    detail,
    retryAt,
  });
}

type Exited = Extract<LaunchEvent, { type: 'exited' }>;

function isUsersQuit(launch: Launch, { status, signalled, sight }: Exited): boolean {
  const { answered, quitAt, heardAt } = launch.cli;
  const unstarted = !answered && awaitsAnswer(launch);
  const declined = !answered && status !== null && sight.attached && (launch.pane.dialog ?? sight.dialog) !== null;
  // Nothing is heard after a real quit, and its exit may be seen much later if the daemon was down.
  const announced = quitAt >= heardAt && !signalled;
  return announced || declined || (status === 0 && (!unstarted || sight.attached));
}

export function launchExited(draft: Draft, launch: Launch, exit: Exited): void {
  const { session } = draft;
  const { route, continuity } = session;
  if (launch.ending) return;
  if (isUsersQuit(launch, exit)) {
    // What the user leaves running when they quit is theirs, as it would be without aiq.
    setOutcome(session, 'quit');
    beginEnding(launch, 'the user quit the agent', draft.world.now);
    launchGone(draft, launch, { ended: [], left: [] });
    return;
  }
  if (exit.sight.peek === 'idle' && !awaitsAnswer(launch)) interruptTurn(draft, launch);
  if (isBusy(launch) || (session.job && isOnlyAsked(launch))) cutShort(draft, launch, 'crash');
  else if (turnIs(launch, 'ended')) judgeTurn(draft, launch);

  const why = exit.status === null ? 'The agent was killed' : `The agent exited with status ${exit.status}`;
  if (launch.resumed && !launch.cli.answered && launch.cli.conversation === null && exit.status !== null) {
    // With no prompt to carry the note, a fresh start would leave the user an agent that knows nothing.
    const last = continuity.handoff?.account;
    const backTo = session.prompts.pending || last === launch.account ? undefined : last;
    if (backTo) tieTo(route, backTo);
    else startFreshBecause(continuity, 'the vendor refused to resume the conversation');
    preferAccount(route, backTo ?? launch.account);
  } else {
    launchFailed(draft, launch, why, exit.lastLines);
  }
  endProcessesOf(draft, launch, why.replace('The', 'the'));
}

export function launchGone(draft: Draft, launch: Launch, { ended, left, screen }: Remains): void {
  const { session } = draft;
  const { pending } = session.prompts;
  const { token, account, cli, words, meter } = launch;
  // What happened while the launch was held back still counts: a prompt that the user typed, or a last note.
  if (!session.outcome && words.unanswered !== null) queueContinue(draft, 'quota', words.unanswered);
  else if (!session.outcome && pending?.kind === 'continue' && pending.cause !== 'stuck')
    heedNote(draft, launch, pending.cause);

  const spentPct = Object.fromEntries(Object.entries(meter.windows).map(([key, window]) => [key, window.spentPct]));
  const why = launch.ending?.why ?? 'it did not start';
  record(draft, { type: 'launch-ended', token, account, why, ended, left, screen, spentPct });
  // A launch that made way for a new job has nothing to hand on.
  const handsOn = cli.answered && pending?.kind !== 'prompt';
  const scheduled = handsOn ? launch.work.wakeUps.map(({ prompt }) => prompt) : [];
  inherit(session.continuity, handsOn ? { token, account, note: noteAge(draft, launch) } : null, {
    ended,
    left,
    scheduled,
  });
  if (scheduled.length > 0 && !session.job && !session.outcome && !session.verdict.halt) queueContinue(draft, 'drain');
  const endsInWrapUp = Boolean(wrapUpOf(launch)?.deliveredAt || launch.mail.refusedWrapUp);
  if (cli.answered) setStaleWrapUp(session.continuity, handsOn && endsInWrapUp);
  else if (endsInWrapUp) setStaleWrapUp(session.continuity, true);
  // The request that carried the warning may never have gone out, and a fresh conversation does not have it.
  if (session.job?.progress.remedies === 1) setWarning(session.job, takeNumber(draft, 'serial'));
  if (cli.answered) draft.effects.push({ type: 'archive', token });
  if (handsOn && !session.outcome) saveRestorePoint(draft, `left ${account}`);
  setLaunch(session, null);
  setDraining(session.route, false);
}
