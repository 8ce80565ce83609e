/**
 * An agent that has used its account up, with nowhere to go, is held before its next request. The CLI never meets the
 * limit, keeps its subagents and background jobs, and is back at work the moment that the quota is.
 */

import type { Account } from '../account.ts';
import type { Headroom } from '../headroom.ts';
import { hasReset } from '../quota.ts';
import { billingOf } from '../spending/billing.ts';
import type { Standing } from '../standing.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { endLaunch } from './ending.ts';
import { noteAge } from './judge.ts';
import type { Launch } from './launch.ts';
import { turnIs } from './launch.ts';
import { planOf, standingsOf } from './options.ts';
import { chooseAccount, hasLargeContext } from './put-to-work.ts';
import { markHeard } from './records/cli.ts';
import { takeNumber } from './records/counters.ts';
import { dropNoteRequest, setGoOn } from './records/mail.ts';
import { restartGateWait } from './records/meter.ts';
import { setTurn } from './records/work.ts';
import { cutShort } from './turns.ts';

/** Whether the request that is at the gate is better held than refused. Where it could bill, the agent is ended. */
export function shouldHold(
  draft: Draft,
  launch: Launch,
  account: Account,
  rooms: Headroom[],
  standings: Standing[],
): boolean {
  const { session, world } = draft;
  const midTurn = turnIs(launch, 'working') && launch.cli.answered && launch.words.unanswered === null;
  const hasVerdict = (world.note?.status ?? 'continue') !== 'continue' || session.verdict.halt !== null;
  const keepsNote = launch.mail.noteRequest?.kind === 'checkpoint';
  if (
    launch.meter.atGate.length === 0 ||
    !midTurn ||
    hasVerdict ||
    !keepsNote ||
    billingOf(account, world.now) !== 'off'
  )
    return false;
  const isFull = ({ window }: Headroom) =>
    window.usedPct >= 100 && window.resetsAt !== null && !hasReset(window, world.now);
  return rooms.some(isFull) && planOf(draft, standings).kind === 'wait';
}

/** Keeps a held launch waiting, lets it go on, or ends it for a successor. */
export function reviewHold(draft: Draft, launch: Launch): void {
  const { verdict, route } = draft.session;
  if (verdict.halt) return;
  const standings = standingsOf(draft);
  const to = chooseAccount(draft, standings);
  const barred = !standings.some(({ account, verdict }) => account.id === launch.account && verdict !== 'barred');
  if (!to && !route.draining && !barred) return;
  setTurn(launch.work, { kind: 'working' });
  const costly = hasLargeContext(draft) && noteAge(draft, launch) === 'current';
  if (to?.account.id !== launch.account || route.draining || costly) {
    cutShort(draft, launch, 'quota');
    endLaunch(draft, launch, route.draining ? 'the user drained it' : 'it used up its quota');
    return;
  }
  dropNoteRequest(launch.mail);
  setGoOn(launch.mail, takeNumber(draft, 'serial'), launch.mail.cancelsWrapUp);
  markHeard(launch.cli, draft.world.now);
  record(draft, { type: 'woken', account: launch.account, cause: 'quota' });
  // What has changed during the wait, such as paid usage being switched on, applies to the held request too.
  restartGateWait(launch.meter, draft.world.now);
}
