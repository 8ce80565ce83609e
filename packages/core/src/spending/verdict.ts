/** The spending guard: whether the next model requests of a session, a milestone or a worker may go out. */

import type { Account, Bench, QuotaWindow } from '../account.ts';
import { ASSUMED_PCT } from '../burn.ts';
import type { Headroom, Load } from '../headroom.ts';
import { headrooms, isBlind, otherLeases, ROUNDING_PCT, tierOn } from '../headroom.ts';
import type { Tier } from '../intent.ts';
import type { Policy } from '../policy.ts';
import { hasReset } from '../quota.ts';
import { recovery } from '../standing.ts';
import { MINUTE, SECOND } from '../time.ts';
import { billsEveryRequest, isGuarded, mayBill, paidModelReason } from './billing.ts';
import type { Tally } from './tally.ts';
import { UNREAD_COST, unreadRequests } from './tally.ts';

export interface Spender {
  load: Load;
  tally: Tally;
  /** The requests that want to go out now. */
  asking: number;
  /** How long they have waited at the gate. Work with no gate cannot wait, and gives Infinity. */
  waitedMs: number;
  /** What each request costs is wanted even where it guards no money, as in a loop. */
  wantsReadings?: boolean;
}

/** `poll` asks for a new reading. `why` completes "aiq stopped it because". */
export type SpendingVerdict =
  | { kind: 'go'; poll: boolean }
  /** Judge again at the next reading, or once the requests have waited `forMs` in all. */
  | { kind: 'wait'; forMs: number; poll: boolean }
  | {
      kind: 'stop';
      why: string;
      /** The windows that have no room for this work. */
      bench?: Pick<Bench, 'until' | 'scope' | 'cause'>;
      /** Why this work cannot use the account at all. */
      obstacle?: string;
    };

export type SpendingStop = Extract<SpendingVerdict, { kind: 'stop' }>;

/** A status line comes 0.3 s after the last of a burst of responses, or else with its next tick, each second. */
const READING_WAIT_MS = 1300;
/** On a busy machine a status line can be this many responses behind. */
const LAGGING_REQUESTS = 2;
/** Ample for a poll on a busy machine. */
export const POLL_WAIT_MS = 15 * SECOND;
/** A model's own cap, and use on other machines, show only in polls. */
const POLL_AFTER_MS = MINUTE;
/** An interactive launch may not be able to report, so beside one an older reading is not relied on. */
const BESIDE_USER_MS = 10 * SECOND;

/** No person uses this much of a window in the moments that a poll would cover. */
const AMPLE_PCT = 50;

const USED_UP = 'it used up its quota';
export const UNREADABLE = 'its quota could not be read';
export const NEAR_PAID_USAGE = 'it was about to run into paid usage';

/** Why no request may go out, whatever the windows hold. */
function faultOf(account: Account, { models }: Tally, now: number): SpendingStop | null {
  if (account.login === 'changed') return { kind: 'stop', why: 'someone else signed in on its account' };
  if (account.login === 'metered' || (billsEveryRequest(account, now) && !account.extraUsage))
    return { kind: 'stop', why: NEAR_PAID_USAGE };
  const obstacle = models.map(({ name }) => paidModelReason(account, name, now)).find(Boolean);
  return obstacle ? { kind: 'stop', why: NEAR_PAID_USAGE, obstacle } : null;
}

const mayBeFull = (tally: Tally, { window, burn }: Headroom, more = 0): boolean =>
  window.usedPct + (unreadRequests(tally, window) + more) * burn * UNREAD_COST >= 100;

/** Whether each request must wait for the verdict. Near the end of a window all do, so that none goes into a full one. */
export function needsGate(
  account: Account,
  { load, tally, wantsReadings }: Spender,
  policy: Policy,
  now: number,
): boolean {
  const isNearEnd = (room: Headroom) => room.room <= room.lowAt || mayBeFull(tally, room, 2 * load.agents);
  return (
    wantsReadings ||
    isGuarded(account, now) ||
    faultOf(account, tally, now) !== null ||
    headrooms(account, load, policy, now).some(isNearEnd)
  );
}

function outOfRoom(why: string, rooms: Headroom[], tier: Tier | null, now: number): SpendingVerdict {
  // A cap that only a subagent meets would be met again by the same work.
  const scope = tier !== null && rooms.every(({ window }) => window.scope === tier) ? tier : 'all';
  const until = recovery(rooms, now) ?? now + MINUTE;
  return { kind: 'stop', why, bench: why === USED_UP ? { until, scope } : { until, scope, cause: 'guard' } };
}

/** Paid usage may have been switched on since the vendor last said that it was off, so a full window gets no request. */
function judgeUnguarded(account: Account, spender: Spender, rooms: Headroom[], now: number): SpendingVerdict {
  const { load, tally, waitedMs, wantsReadings } = spender;
  const open = account.extraUsage ? [] : rooms.filter(({ window }) => !hasReset(window, now));
  // Where the vendor has just said both, the work is left to meet its limit.
  const isConfirmed = ({ observedAt }: QuotaWindow) =>
    observedAt <= account.billingAt && now - account.billingAt < MINUTE;
  const full = open.filter(({ window }) => window.usedPct >= 100 && !isConfirmed(window));
  if (full.length > 0) return outOfRoom(USED_UP, full, tierOn(account, load), now);
  const doubtful = open.filter((room) => unreadRequests(tally, room.window) > 0 && mayBeFull(tally, room));
  const { pollAskedAt } = tally;
  const hasJustAsked = pollAskedAt > 0 && account.billingAt >= pollAskedAt && now - account.billingAt < MINUTE;
  // A status line that comes late seems to cover the last requests, and has the figures of an earlier one.
  const mayLag = ({ window, burn }: Headroom) =>
    load.gated &&
    !hasJustAsked &&
    window.usedPct < 100 &&
    window.usedPct + ROUNDING_PCT + (unreadRequests(tally, window) * UNREAD_COST + LAGGING_REQUESTS) * burn > 100 &&
    (waitedMs < READING_WAIT_MS || window.observedAt < now - waitedMs);
  const mayBePaid = [...doubtful, ...open.filter(mayLag)].some(({ window }) => window.scope === 'all');
  // On a busy machine the status line comes late, and then a poll tells.
  if (mayBePaid && waitedMs >= READING_WAIT_MS && waitedMs < POLL_WAIT_MS)
    return { kind: 'wait', forMs: POLL_WAIT_MS, poll: true };
  const waits = waitedMs < READING_WAIT_MS && (mayBePaid || (wantsReadings && outrunsReadings(spender, rooms)));
  // A run with no gate hears of paid usage with each response, or has polls of its own.
  return waits
    ? { kind: 'wait', forMs: READING_WAIT_MS, poll: false }
    : { kind: 'go', poll: load.gated && doubtful.length > 0 };
}

/** What the requests that no reading covers may have used. Meanwhile the others on the account are taken to keep pace. */
function unreadPct(account: Account, { load, tally }: Spender, { window, burn }: Headroom): number {
  // Without a gate, the margin already holds one request in flight for each agent.
  const unread = Math.max(0, unreadRequests(tally, window) - (load.gated ? 0 : load.agents));
  // A dear request may follow many cheap ones. Work that can wait for a reading need not bet on that.
  const cost = Math.max(burn * UNREAD_COST, load.gated ? ASSUMED_PCT[window.span] : 0);
  return unread * cost * (1 + otherLeases(account, load));
}

/** A burst must not spend unseen, least of all before its burn is known. */
function outrunsReadings({ load, tally, asking }: Spender, rooms: Headroom[]): boolean {
  const measured = Object.values(load.burn).some((samples) => samples.length > 1);
  const most = (measured && rooms.every(({ room, lowAt }) => room > lowAt) ? 2 : 1) * load.agents;
  return rooms.length > 0 && rooms.every(({ window }) => unreadRequests(tally, window) + asking > most);
}

export function judgeSpending(account: Account, spender: Spender, policy: Policy, now: number): SpendingVerdict {
  const { load, tally, asking, waitedMs } = spender;
  const fault = faultOf(account, tally, now);
  if (fault) return fault;
  const rooms = headrooms(account, load, policy, now);
  if (!isGuarded(account, now)) return judgeUnguarded(account, spender, rooms, now);

  const bills = mayBill(account, now);
  const why = bills && account.reservePct === 0 ? NEAR_PAID_USAGE : 'it reached its reserve';
  const spare = ({ sureRoom, burn }: Headroom) => sureRoom - burn * asking;
  const over = rooms.filter((room) => spare(room) < 0);
  if (over.length > 0) return outOfRoom(why, over, tierOn(account, load), now);

  const blind = bills && isBlind(rooms, load, policy, now);
  const doubtful = rooms.filter((room) => unreadPct(account, spender, room) > spare(room));
  if (blind || doubtful.length > 0) {
    if (waitedMs >= POLL_WAIT_MS) return { kind: 'stop', why: blind ? UNREADABLE : why };
    const poll = blind || waitedMs >= READING_WAIT_MS || doubtful.some(({ window }) => window.scope !== 'all');
    return { kind: 'wait', forMs: poll ? POLL_WAIT_MS : READING_WAIT_MS, poll };
  }

  const age = ({ window }: Headroom) => now - window.observedAt;
  const besideUser = bills && account.leases.interactive > 0 && rooms.every((room) => age(room) > BESIDE_USER_MS);
  const isAmple = rooms.every((room) => spare(room) > AMPLE_PCT && age(room) < 2 * POLL_AFTER_MS);
  if (besideUser && !isAmple && waitedMs < POLL_WAIT_MS) return { kind: 'wait', forMs: POLL_WAIT_MS, poll: true };
  const poll = rooms.some((room) => age(room) > POLL_AFTER_MS || 2 * unreadPct(account, spender, room) > spare(room));
  const waits = waitedMs < READING_WAIT_MS && outrunsReadings(spender, rooms);
  return waits ? { kind: 'wait', forMs: READING_WAIT_MS, poll: false } : { kind: 'go', poll };
}
