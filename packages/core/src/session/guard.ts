/** Puts a launch's requests before the spending guard, and ends a launch that the guard can no longer follow. */

import type { Account } from '../account.ts';
import { awaitsSurvey } from '../job/progress.ts';
import { askForPoll, POLL_SPACING_MS } from '../spending/tally.ts';
import { judgeSpending, needsGate, POLL_WAIT_MS } from '../spending/verdict.ts';
import { SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { endLaunch, endProcessesOf, launchFailed } from './ending.ts';
import type { Launch } from './launch.ts';
import { isBusy, isInTurn } from './launch.ts';
import { needOf } from './options.ts';
import { markRecorded } from './records/cli.ts';
import { openGate, setGuarded } from './records/meter.ts';
import { setAlarm } from './records/outlook.ts';
import { markLookAsked } from './records/pane.ts';
import { preferAccount, setAside } from './records/route.ts';
import { wantsReadings } from './stuck.ts';
import { cutShort } from './turns.ts';

/** The timestamps of a hook and of a transcript record can be out of order by this much. */
const HOOK_SLACK_MS = 50;

/** A look takes far less than this. */
const LOOK_MS = SECOND;

/** The user's Esc ends a hook that waits, and may fire none. So a request that has waited is held until a look at its agent. */
function awaitsLook(draft: Draft, { pane, token }: Launch, waitedMs: number): boolean {
  const { now } = draft.world;
  if (waitedMs < LOOK_MS || waitedMs > POLL_WAIT_MS + 3 * LOOK_MS || pane.seen?.at === now) return false;
  if (now - pane.lookedAt >= LOOK_MS) {
    markLookAsked(pane, now);
    draft.effects.push({ type: 'look', token });
  }
  setAlarm(draft, pane.lookedAt + LOOK_MS);
  return true;
}

/** An agent that asks for nothing is left alone: it may be about to finish, or the user may have stopped it. */
export function guardRequests(draft: Draft, launch: Launch, account: Account | undefined): void {
  const { session, world } = draft;
  const { policy, now } = world;
  const { meter } = launch;
  const waited = meter.guarded;
  const since = meter.atGate[0]?.at;
  const spender = {
    load: needOf(draft),
    tally: meter,
    asking: meter.atGate.length,
    waitedMs: now - (since ?? now),
    wantsReadings: wantsReadings(draft, launch),
  };
  setGuarded(meter, account !== undefined && needsGate(account, spender, policy, now));
  if (since === undefined) return;
  const verdict = account ? judgeSpending(account, spender, policy, now) : ({ kind: 'go', poll: false } as const);
  if (verdict.kind !== 'stop') {
    if (verdict.poll && askForPoll(meter, now)) draft.effects.push({ type: 'poll', token: launch.token });
    const again = verdict.poll ? meter.pollAskedAt + POLL_SPACING_MS : Infinity;
    if (verdict.kind === 'wait') setAlarm(draft, Math.min(again, since + verdict.forMs));
    else if (!session.job || !awaitsSurvey(session.job.progress, policy)) openGate(meter, waited, now);
    return;
  }
  if (waited && isInTurn(launch) && awaitsLook(draft, launch, spender.waitedMs)) return;
  if (verdict.bench) draft.effects.push({ type: 'bench', account: launch.account, ...verdict.bench });
  if (verdict.obstacle) setAside(session.route, launch.account, { kind: 'billing', reason: verdict.obstacle }, now);
  if (isBusy(launch)) cutShort(draft, launch, 'quota');
  preferAccount(session.route, null);
  endLaunch(draft, launch, verdict.why);
}

/**
 * Without its hooks an agent passes no gate, so it is ended at once. The next launch finds out whether they can run.
 * Hooks that have only lost their folder hold every request, and then commands get their grace.
 */
export function endUnhooked(draft: Draft, launch: Launch, hooks: 'silent' | 'cut-off' = 'silent'): void {
  if (launch.ending) return;
  const why = hooks === 'silent' ? "aiq's hooks did not run" : "aiq's files for the agent were deleted";
  if (isBusy(launch)) cutShort(draft, launch, 'crash');
  launchFailed(draft, launch, why);
  endProcessesOf(draft, launch, why, hooks === 'silent' ? 0 : undefined);
}

/** A hook runs between any two responses, unless something has switched hooks off. */
export function expectHooks(draft: Draft, launch: Launch, id: string, at: number): void {
  const { hookedAt, recorded } = launch.cli;
  if (id === recorded?.id) return;
  markRecorded(launch.cli, id, at);
  if (recorded && hookedAt + HOOK_SLACK_MS < recorded.at) endUnhooked(draft, launch);
}
