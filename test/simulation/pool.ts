/** What aiq knows of the accounts, kept by the same rules as the real pool. */

import type { Account, Bench, QuotaWindow } from '@aiq/core/account';
import { afterAnswer, afterReading, benchAfterLimit, liftsBench, mergeWindows } from '@aiq/core/quota';
import type { Heard } from '@aiq/core/session/protocol';
import { note, type Stage } from './stage.ts';
import { readingOf, type Subscription } from './vendor.ts';

export interface Seat {
  truth: Subscription;
  known: Account;
  /** What the vendor's CLI would answer from its cache. */
  cached: QuotaWindow[];
  /** When the last poll that told the truth was made, or 0 once a refusal has overtaken it. */
  polledAt: number;
}

export function newSeat({ random, now }: Stage, truth: Subscription): Seat {
  const cached = readingOf(truth, now);
  const known: Account = {
    id: truth.id,
    provider: truth.provider,
    name: truth.id,
    enabled: true,
    login: 'ok',
    windows: cached,
    canBill: truth.bills ? true : random.pick([false, false, null]),
    billingAt: now,
    quota: 'plan',
    paidModels: [],
    extraUsage: truth.mayPay,
    tiers: random.chance(0.05) ? [2, 3] : null,
    bench: null,
    reservePct: random.chance(0.15) ? random.int(5, 30) : 0,
    leases: { session: 0, interactive: 0, worker: 0 },
  };
  return { truth, known, cached, polledAt: now };
}

export function poll(stage: Stage, seat: Seat): void {
  const { truth, known } = seat;
  if (truth.revoked) return;
  if (stage.random.chance(stage.odds.badPoll)) note(stage, truth.id, 'cached poll');
  else {
    seat.cached = readingOf(truth, stage.now);
    seat.polledAt = stage.now;
    known.login = 'ok';
  }
  if (liftsBench(known, seat.cached, stage.policy)) known.bench = null;
  const readAt = seat.cached[0]?.observedAt ?? 0;
  known.windows = mergeWindows(known.windows, seat.cached, readAt);
  // Some vendors' polls leave paid usage out.
  if (known.canBill !== null) Object.assign(known, afterAnswer(known, truth.bills, readAt));
}

export function putOnBench(seat: Seat, bench: Bench): void {
  seat.known.bench = bench;
  seat.polledAt = 0;
}

/** Returns whether the signal said anything about the account. */
export function inform(seat: Seat, { at, signal }: Heard): boolean {
  const { known } = seat;
  if (signal.type === 'reading') Object.assign(known, afterReading(known, signal));
  else if (signal.type === 'turn-failed' && signal.cause === 'limit')
    putOnBench(seat, benchAfterLimit(known, signal, at));
  else if (signal.type === 'turn-failed' && signal.cause === 'signed-out') known.login = 'signed-out';
  else return false;
  return true;
}
