/** What aiq knows of the accounts, kept by the same rules as the real pool. */
import type { Account, Bench, QuotaWindow } from '@aiq/core/account';
import { benchAfterLimit, liftsBench, mergeWindows } from '@aiq/core/quota';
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
  known.windows = mergeWindows(known.windows, seat.cached, true);
}

export function putOnBench(seat: Seat, bench: Bench): void {
  seat.known.bench = bench;
  seat.polledAt = 0;
}

/** Returns whether the signal said anything about the account. */
export function inform(seat: Seat, { at, signal }: Heard): boolean {
  const { known } = seat;
  if (signal.type === 'reading') {
    known.windows = mergeWindows(known.windows, signal.windows, false);
    known.canBill = signal.canBill ?? known.canBill;
  } else if (signal.type === 'turn-failed' && signal.cause === 'limit')
    putOnBench(seat, benchAfterLimit(known, signal, at));
  else if (signal.type === 'turn-failed' && signal.cause === 'signed-out') known.login = 'signed-out';
  else return false;
  return true;
}
