/** Keeps a running launch within its account's quota and the session's bounds. */
import type { Account } from '../account.ts';
import { type Headroom, headrooms, isGuarded, otherLeases } from '../headroom.ts';
import type { WrapUpCause } from '../messages.ts';
import { KEEP_CONVERSATION_MS } from '../planner.ts';
import { mayBill } from '../quota.ts';
import { recovery, type Standing } from '../standing.ts';
import { MINUTE, SECOND } from '../time.ts';
import { type Draft, reached, shun } from './draft.ts';
import { end } from './ending.ts';
import { keepHeld, shouldHold } from './hold.ts';
import { lowTime, meter, projectedRoom } from './meter.ts';
import { accountOf, idleStandings, needOf, standingsOf, successorOf } from './options.ts';
import { isBusy, type Launch, type Session } from './state.ts';
import { cutShort } from './turns.ts';

/** Time for a wrap-up before the stop time. A short session gives it a third of its length. */
const STOP_LEAD_MS = 5 * MINUTE;
/** Subagents that are silent this long on a spent account have died of it. */
const SUBAGENT_SILENCE_MS = 10 * SECOND;

export const wrapUpTime = ({ createdAt }: Session, stopAt: number): number =>
  stopAt - Math.min(STOP_LEAD_MS, (stopAt - createdAt) / 3);

/** What a look has found just now, with no signal since. */
const freshSight = ({ w }: Draft, { seen, heardAt }: Launch): Launch['seen'] =>
  seen && seen.at > heardAt && w.now - seen.at < SECOND ? seen : null;

/**
 * Stops an agent whose request, now at the gate, would cost money or eat into the reserve. One that asks for nothing
 * is left alone: it may be about to finish, or the user may have stopped it.
 */
function guard(d: Draft, launch: Launch, account: Account, rooms: Headroom[]): void {
  const { s, w } = d;
  launch.guarded = isGuarded(account, w.policy) || account.login === 'metered';
  if (!launch.guarded || d.gated === 0) return;
  const others = otherLeases(account, needOf(d));
  const over = rooms.filter((room) => projectedRoom(launch, room, others) < 0);
  if (over.length === 0 && account.login !== 'metered') return;
  if (over[0]) {
    const scope = over.some(({ window }) => window.scope === 'all') ? 'all' : over[0].window.scope;
    d.effects.push({ type: 'bench', account: account.id, until: recovery(over, w.now) ?? w.now + MINUTE, scope });
  }
  // The request is never sent.
  launch.requests.pop();
  if (isBusy(launch)) cutShort(d, launch, 'quota');
  s.prefer = null;
  const billing = account.login === 'metered' || (account.reservePct === 0 && mayBill(account, w.policy));
  end(d, launch, billing ? 'it was about to run into paid usage' : 'it reached its reserve');
}

function updateLow(d: Draft, launch: Launch, rooms: Headroom[]): void {
  const low = rooms.some(({ room, lowAt }) => room <= (launch.low ? 2 * lowAt : lowAt));
  if (low && !launch.low) d.effects.push({ type: 'scout' });
  launch.low = low;
  for (const { window } of low ? rooms : []) if (window.resetsAt !== null) reached(d, window.resetsAt);
}

function ask(d: Draft, launch: Launch, want: WrapUpCause | 'checkpoint' | null): void {
  const { s, w } = d;
  const old = launch.ask;
  // A wrap-up that the agent has read cannot be taken back.
  if (old?.kind === 'wrap-up' && old.deliveredAt !== null) return;
  const stamp = () => ({ id: ++s.serial, postedAt: w.now, deliveredAt: null });
  if (want === null) launch.ask = null;
  else if (want === 'checkpoint') launch.ask = old?.kind === 'checkpoint' ? old : { kind: 'checkpoint', ...stamp() };
  else if (old?.kind !== 'wrap-up' || old.cause !== want) launch.ask = { kind: 'wrap-up', cause: want, ...stamp() };
}

/** Ends an agent that was told to wrap up and goes on regardless. A command that it is in the middle of buys it time. */
function enforceWrapUp(d: Draft, launch: Launch): void {
  const { ask } = launch;
  if (ask?.kind !== 'wrap-up') return;
  const since = ask.deliveredAt ?? (ask.cause === 'drain' ? ask.postedAt : null);
  if (since === null || !reached(d, since + d.w.policy.wrapUpMs)) return;
  // The user's Esc may fire no hook, so only a request or a look shows that the agent is still at it.
  if (d.gated === 0 && !freshSight(d, launch)) return;
  const longCall = Object.values(launch.tools).some((tool) => d.w.now - tool.since > SUBAGENT_SILENCE_MS);
  if (longCall && !launch.dialog && ask.cause !== 'drain') return;
  cutShort(d, launch, ask.cause === 'drain' ? 'drain' : 'quota');
  shun(d, launch.account);
  end(d, launch, 'it did not finish its wrap-up in time');
}

function superviseWork(d: Draft, launch: Launch, own: Standing | undefined, next: Standing | undefined): void {
  const { s } = d;
  if (s.stopAt !== null && reached(d, wrapUpTime(s, s.stopAt))) ask(d, launch, 'stop-time');
  else if (s.drain || !own || own.verdict === 'barred') ask(d, launch, 'drain');
  else if (!launch.low || s.halt) ask(d, launch, null);
  else ask(d, launch, next ? 'quota' : 'checkpoint');
  enforceWrapUp(d, launch);

  const onlySubagents = !launch.working && launch.subagents.length > 0;
  if (
    onlySubagents &&
    own?.verdict === 'spent' &&
    !launch.seen?.commands &&
    reached(d, launch.heardAt + SUBAGENT_SILENCE_MS)
  ) {
    cutShort(d, launch, 'quota');
  }
}

/** An idle agent moves within its provider, so that the next prompt finds quota. */
function superviseIdle(d: Draft, launch: Launch, standings: Standing[]): void {
  const { s } = d;
  if (launch.ask?.deliveredAt === null) launch.ask = null;
  if (s.due || s.checking !== null || launch.turnEndedAt !== null) return;
  const next = successorOf(d, idleStandings(d, standings, launch.provider), launch.account);
  if (s.drain) {
    s.prefer = next?.account.id ?? launch.account;
    end(d, launch, 'the user drained it');
    return;
  }
  const seen = freshSight(d, launch);
  const untouched = seen && !seen.attached && seen.commands === 0;
  if (!launch.low || !next || !untouched || launch.dialog || s.halt || !s.conversation) return;
  s.prefer = next.account.id;
  end(d, launch, 'it ran low while idle');
}

export function supervise(d: Draft, launch: Launch): void {
  const { s, w } = d;
  const account = accountOf(d, launch.account);
  if (account) meter(d, launch, account);
  const rooms = account ? headrooms(account, needOf(d), w.policy, w.now) : [];
  updateLow(d, launch, rooms);
  if (account) guard(d, launch, account, rooms);
  if (launch.ending) return;

  const standings = standingsOf(d);
  if (launch.low) {
    for (const { until } of standings)
      if (until !== null && reached(d, until - KEEP_CONVERSATION_MS)) reached(d, until);
  }
  if (!isBusy(launch) && !launch.sending) {
    superviseIdle(d, launch, standings);
    return;
  }
  const next = successorOf(d, standings, launch.account);
  s.outlook = { lowAt: lowTime(launch, rooms, w.now), next: next?.account.id ?? null };
  superviseWork(
    d,
    launch,
    standings.find((standing) => standing.account === account),
    next,
  );
  // From the checkpoint on, each request waits for the daemon, which holds the one that would be refused.
  launch.guarded ||= launch.ask?.kind === 'checkpoint';
  if (!account || launch.ending || !shouldHold(d, launch, account, rooms, standings)) return;
  launch.held = true;
  s.outlook = null;
  keepHeld(d, launch);
}
