/** Notices a launch that does not get going, or that has stalled. */

import type { Dialog } from '../signal.ts';
import { canWork } from '../standing.ts';
import { MINUTE, SECOND } from '../time.ts';
import { closeAnswered, waitingAsks, watchAsks } from './asks.ts';
import type { Draft } from './draft.ts';
import { endLaunch, launchFailed } from './ending.ts';
import { endUnhooked } from './guard.ts';
import type { Launch, Turn } from './launch.ts';
import { awaitsLaunchPrompt, isBusy, turnIs } from './launch.ts';
import { planOf, standingsOf } from './options.ts';
import type { Sight } from './protocol.ts';
import { startFreshBecause } from './records/continuity.ts';
import { countFailedTurn } from './records/failures.ts';
import { dropNoteRequest } from './records/mail.ts';
import { setAlarm, setOutlook, watchDeadline } from './records/outlook.ts';
import { markLookAsked, takeSight } from './records/pane.ts';
import { queueContinue } from './records/prompts.ts';
import { preferAccount, setAside } from './records/route.ts';
import { setInDoubt } from './records/verdict.ts';
import { setCarried } from './records/words.ts';
import { restartSubmitTime, setTurn } from './records/work.ts';
import { failuresOn } from './state.ts';
import { interruptTurn, isOnlyAsked } from './turns.ts';

/** A CLI submits its prompt about a second after it starts. */
const SUBMIT_MS = 10 * SECOND;
/** Well within the half minute in which a dialog must be reported. */
const SILENT_LOOK_MS = 10 * SECOND;

export function takeLook(draft: Draft, launch: Launch, sight: Sight): void {
  const { pane, cli } = launch;
  // A signal since the look was asked for is newer than what it saw.
  if (cli.heardAt > pane.lookedAt) return;
  takeSight(pane, sight, draft.world.now);
  closeAnswered(launch);
  if (pane.dialog && awaitsLaunchPrompt(launch)) restartSubmitTime(launch.work, draft.world.now);
  if (!pane.dialog && sight.peek === 'idle') interruptTurn(draft, launch);
  // A CLI runs a hook as it starts, well before it is busy with its prompt.
  if (sight.peek === 'busy' && cli.conversation === null) endUnhooked(draft, launch);
}

/** How long after the last sign of life or the last look to look again. Null while nothing could come of it. */
function lookInterval({ session, world }: Draft, launch: Launch): number | null {
  const { dialog, lookedAt, seen } = launch.pane;
  const { heardAt } = launch.cli;
  const { turn } = launch.work;
  // The user's own Stop hooks are over in moments, or else take their time.
  if (turn.kind === 'ended' && !isBusy(launch))
    return lookedAt < Math.max(turn.at, heardAt)
      ? Math.max(0, turn.at - heardAt)
      : Math.min(SECOND, 20 + (lookedAt - turn.at) / 2);
  if (dialog) return world.now - heardAt < MINUTE ? SECOND : 5 * SECOND;
  if (turnIs(launch, 'prompting')) return launch.meter.guarded ? SECOND / 4 : SECOND;
  if (isBusy(launch)) return SILENT_LOOK_MS;
  // A CLI can open a dialog a moment after it starts or ends a turn.
  if (lookedAt - heardAt < 4 * SECOND) return lookedAt > heardAt ? 2 * SECOND : SECOND / 2;
  if (seen?.commands && session.verdict.judging) return 3 * SECOND;
  if (seen?.commands || (launch.meter.guarded && !launch.cli.conversation)) return SILENT_LOOK_MS;
  return launch.meter.low && !session.verdict.halt && !session.prompts.pending ? MINUTE : null;
}

/** A successor at a start-up dialog gives way to one that can start, and the first launch waits for the user. */
function leaveDialog(draft: Draft, launch: Launch, dialog: Dialog): void {
  const { route, failures, continuity } = draft.session;
  const { account } = launch;
  const unattended = !launch.pane.seen?.attached;
  const passOverFor = (reason: string) => setAside(route, account, { kind: 'dialog', reason }, draft.world.now);
  if (dialog.kind === 'limit') {
    countFailedTurn(draft, 2 * SECOND, { why: 'The vendor still shows its limit', account });
    if (failures.turns > 1) passOverFor('it still shows its limit');
    endLaunch(draft, launch, 'the vendor still shows its limit');
  } else if (dialog.kind === 'account-switch' && launch.resumed && unattended) {
    const why = 'the vendor wants consent to resume on another account, which only the user can give';
    startFreshBecause(continuity, why);
    preferAccount(route, account);
    endLaunch(draft, launch, why);
  } else if (!launch.first && unattended) {
    const others = standingsOf(draft).filter((standing) => standing.account.id !== account);
    for (const { until } of others) setAlarm(draft, until);
    const plan = planOf(draft, others, { provider: null });
    if (plan.kind !== 'go' || !canWork(plan.to)) return;
    passOverFor(`it waits for ${dialog.about}`);
    endLaunch(draft, launch, `it waited for ${dialog.about}`);
  }
}

/** The prompt did not arrive, so it goes in a new launch, where it is an argument. */
export function giveUpWake(draft: Draft, launch: Launch): void {
  const { verdict, prompts, route, job } = draft.session;
  const { turn } = launch.work;
  if (turn.kind !== 'prompting' || turn.via !== 'wake') return;
  setTurn(launch.work, { kind: 'idle', failure: turn.failure });
  setCarried(launch.words, []);
  setInDoubt(verdict, !job && isOnlyAsked(launch));
  dropNoteRequest(launch.mail);
  if (prompts.inbox.length > 0) queueContinue(draft, 'message');
  else if (job) queueContinue(draft, 'unfinished');
  if (!prompts.pending) return;
  preferAccount(route, launch.account);
  endLaunch(draft, launch, 'it could not be woken');
}

function watchPrompt(draft: Draft, launch: Launch, { via, since }: Extract<Turn, { kind: 'prompting' }>): void {
  const { session, world } = draft;
  if (via === 'wake') {
    const wakeMs = world.traits[launch.provider]?.wakeMs ?? SUBMIT_MS;
    if (watchDeadline(draft, since + wakeMs) === 'passed') giveUpWake(draft, launch);
  } else if (launch.pane.dialog) {
    if (session.prompts.pending) leaveDialog(draft, launch, launch.pane.dialog);
  } else if (watchDeadline(draft, since + SUBMIT_MS * (1 + failuresOn(session, launch.account))) === 'passed') {
    launchFailed(draft, launch, 'The agent did not take its prompt');
    if (launch.resumed && failuresOn(session, launch.account) % 3 === 0)
      startFreshBecause(session.continuity, 'resumed launches did not take their prompt');
    // It may be at work with no hook to hold it back, so it gets no grace.
    endLaunch(draft, launch, 'it did not take its prompt', 0);
  }
}

export function watchLaunch(draft: Draft, launch: Launch): void {
  const { session, world } = draft;
  const { cli, pane, work } = launch;
  if (cli.pid === null) return;
  if (work.turn.kind === 'prompting') watchPrompt(draft, launch, work.turn);
  if (!launch.ending) watchAsks(draft, launch);
  if (launch.ending) return;

  const silentUntil = Math.max(cli.heardAt, pane.commandSeenAt) + world.policy.silenceMs;
  const asks = waitingAsks(launch).length > 0;
  if (pane.dialog && !asks && !session.outlook.wait) {
    const reason = `The agent is waiting for ${pane.dialog.about}. \`aiq long attach\` opens it.`;
    setOutlook(draft, { stall: { reason, detail: null } });
  } else if (!asks && isBusy(launch) && watchDeadline(draft, silentUntil) === 'passed') {
    const reason = 'The agent has been silent for a long time with no command running. `aiq long attach` opens it.';
    // Only a look since the last signal can say that no command runs.
    if (pane.seen && pane.seen.at > cli.heardAt && pane.seen.commands === 0)
      setOutlook(draft, { stall: { reason, detail: null } });
  }

  const interval = lookInterval(draft, launch);
  if (interval !== null && watchDeadline(draft, Math.max(pane.lookedAt, cli.heardAt) + interval) === 'passed') {
    markLookAsked(pane, world.now);
    draft.effects.push({ type: 'look', token: launch.token });
  }
}
