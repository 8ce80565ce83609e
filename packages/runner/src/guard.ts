/** Keeps a milestone or a worker under the spending guard, and tells the pool what it learns. */

import type { Account } from '@aiq/core/account';
import { messageOf } from '@aiq/core/errors';
import type { Load } from '@aiq/core/headroom';
import { afterReading } from '@aiq/core/quota';
import type { Reading, SignalOf } from '@aiq/core/signal';
import { isGuarded } from '@aiq/core/spending/billing';
import { followRun, judgeRun, leftUnread, newRunMeter } from '@aiq/core/spending/headless';
import type { SpendingStop } from '@aiq/core/spending/verdict';
import type { Poll } from '@aiq/pool/placement';
import { guardPollSince } from '@aiq/pool/placement';
import type { Pool } from '@aiq/pool/pool';
import { requireAccount } from '@aiq/pool/pool';
import { recordReading, recordSignal, recordUnread } from '@aiq/pool/readings';
import { takeReportsOn } from '@aiq/pool/reports';
import type { HeadlessExit, RunOutput, RunReader } from '@aiq/providers/headless';

/** Far less than any model takes over a request. */
const GLANCE_MS = 50;
/** How often a run that says nothing is judged, since the readings of others move too. */
const JUDGE_MS = 500;

export interface GuardedRun {
  account: string;
  load: Load;
  reader: RunReader;
  /** The user has approved this run's being charged. */
  mayPay: boolean;
  poll: Poll;
  /** Called once, and must end the run at once. */
  stop(verdict: SpendingStop): void;
  /** Gets all that the reader gives, once the guard has. */
  hear(output: RunOutput): void;
  /** Told of what the run spends, in percent of a five-hour window. */
  spent?(points: number): void;
}

export function guardRun(pool: Pool, { account: id, load, reader, mayPay, poll, stop, hear, spent }: GuardedRun) {
  const meter = newRunMeter(Date.now());
  let account = requireAccount(pool, id);
  let failure: SignalOf<'turn-failed'> | undefined;
  let judgedAt = 0;
  let watching = true;

  const asApproved = (): Account =>
    mayPay ? { ...account, extraUsage: true, login: account.login === 'metered' ? 'ok' : account.login } : account;

  function verdictAfter(readings: Reading[], now: number): ReturnType<typeof judgeRun> {
    try {
      for (const reading of readings) recordReading(pool, id, reading);
      if (account.leases.interactive > 0) takeReportsOn(pool, id);
      account = requireAccount(pool, id);
    } catch (error) {
      for (const reading of readings) Object.assign(account, afterReading(account, reading));
      // Other work on the account can no longer be seen, nor see this.
      if (isGuarded(asApproved(), now))
        return { kind: 'stop', why: `its quota cannot be followed (${messageOf(error)})` };
    }
    return judgeRun(
      meter,
      { account: asApproved(), load, silent: !reader.tellsQuota?.(), dialogue: reader.dialogue },
      pool.policy,
      now,
    );
  }

  function judge(readings: Reading[], now: number): void {
    judgedAt = now;
    const before = meter.points;
    const verdict = verdictAfter(readings, now);
    if (meter.points > before) spent?.(meter.points - before);
    if (!watching) return;
    if (verdict.kind === 'stop') {
      watching = false;
      stop(verdict);
    } else if (verdict.poll) poll(id, guardPollSince(account, now)).catch(() => {});
  }

  /** Takes what the reader made of a line. */
  function take(output: RunOutput): void {
    const { signals = [] } = output;
    const now = Date.now();
    for (const signal of signals) followRun(meter, signal, now);
    failure = signals.findLast((signal) => signal.type === 'turn-failed') ?? failure;
    const readings = signals.filter((signal) => signal.type === 'reading');
    if (signals.length > 0 || now - judgedAt >= JUDGE_MS) judge(readings, now);
    hear(output);
  }

  const glances = setInterval(() => take(reader.glance?.(Date.now()) ?? {}), reader.glance ? GLANCE_MS : JUDGE_MS);

  return {
    take,
    /** Call it once the process is gone. Gives the agent's answer, or why the run failed. */
    end(exit: HeadlessExit): { answer: string | null; failure: typeof failure } {
      watching = false;
      clearInterval(glances);
      const { answer, ...last } = reader.end(exit, Date.now());
      take(last);
      return { answer, failure };
    },
    /** Tells the pool of a refusal, and of what the run has used beyond its readings. */
    settle(): void {
      const now = Date.now();
      if (failure) recordSignal(pool, id, failure, now);
      recordUnread(pool, id, leftUnread(meter, account, load, now));
    },
    close: (): void => clearInterval(glances),
  };
}
