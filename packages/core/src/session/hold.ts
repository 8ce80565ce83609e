/**
 * An agent that has used its account up, with nowhere to go, is held before its next request. The CLI never meets the
 * limit, keeps its subagents and background jobs, and is back at work the moment that the quota is.
 */
import type { Account } from '../account.ts';
import type { Headroom } from '../headroom.ts';
import { hasReset } from '../quota.ts';
import type { Standing } from '../standing.ts';
import { type Draft, record } from './draft.ts';
import { end } from './ending.ts';
import { planOf, standingsOf } from './options.ts';
import { choose } from './place.ts';
import type { Launch } from './state.ts';
import { cutShort, noteAge } from './turns.ts';

/** Whether the request that is at the gate is better held than refused. Where it could bill, the agent is ended. */
export function shouldHold(
  d: Draft,
  launch: Launch,
  account: Account,
  rooms: Headroom[],
  standings: Standing[],
): boolean {
  const { s, w } = d;
  const midTurn = launch.working && launch.answered && !launch.sending && launch.unanswered === null;
  const hasVerdict = (w.note?.status ?? 'continue') !== 'continue' || s.halt !== null;
  if (d.gated === 0 || !midTurn || hasVerdict || launch.ask?.kind !== 'checkpoint' || account.canBill !== false)
    return false;
  const isFull = ({ window }: Headroom) =>
    window.usedPct >= 100 && window.resetsAt !== null && !hasReset(window, w.now);
  return rooms.some(isFull) && planOf(d, standings).kind === 'wait';
}

/** Keeps a held launch waiting, lets it go on, or ends it for a successor. */
export function keepHeld(d: Draft, launch: Launch): void {
  const { s, w } = d;
  if (s.halt) return;
  const standings = standingsOf(d);
  const to = choose(d, standings);
  const barred = !standings.some(({ account, verdict }) => account.id === launch.account && verdict !== 'barred');
  if (!to && !s.drain && !barred) return;
  launch.held = false;
  const costly = (s.conversation?.tokens ?? 0) > w.policy.freshAboveTokens && noteAge(d, launch) === 'current';
  if (to?.account.id !== launch.account || s.drain || costly) {
    cutShort(d, launch, 'quota');
    end(d, launch, s.drain ? 'the user drained it' : 'it used up its quota');
    return;
  }
  launch.ask = null;
  launch.goOn = ++s.serial;
  launch.heardAt = w.now;
  record(d, { type: 'woken', account: launch.account, cause: 'quota' });
  // What has changed during the wait, such as paid usage being switched on, applies to the held request too.
  d.gated++;
}
