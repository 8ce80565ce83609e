import { messageOf } from '@aiq/core/errors';
import { assess, canWork, type Need } from '@aiq/core/standing';
import { SECOND } from '@aiq/core/time';
import type { Poll } from '@aiq/pool/placement';
import { type Pool, type PoolAccount, poolAccounts } from '@aiq/pool/pool';
import { recordReading } from '@aiq/pool/readings';
import type { WorkerMeter } from '@aiq/providers/everyday';

/** Half of the minute for which a vendor's CLI may cache a reading. */
const POLL_MS = 30 * SECOND;
/** Far less than any model takes over a request. */
const METER_MS = 50;
/** The next reading may be a cached one and a check late, so the room must cover more than one more rise. */
const RISES_AHEAD = 2;

export const needsGuard = ({ policy }: Pool, { canBill }: PoolAccount): boolean =>
  canBill === true && !policy.extraUsage;

/**
 * Follows a running worker's own readings and polls its account, and calls `stop` once with the reason when the worker
 * could reach paid usage before the next reading. The returned function ends the watch.
 */
export function guardAgainstBilling(
  pool: Pool,
  { account, need, poll, meter }: { account: PoolAccount; need: Need; poll: Poll; meter: WorkerMeter | undefined },
  stop: (reason: string) => void,
): () => void {
  const everyMs = Math.min(POLL_MS, pool.config.poll.interval_seconds * SECOND);
  let last = account;
  let metered: ReturnType<WorkerMeter['reading']>;
  let watching = true;

  function danger(): string | null {
    const now = poolAccounts(pool).find(({ id }) => id === account.id);
    if (!now?.canBill) return null;
    // Only money is a reason to cut a worker short: not the user's reserve, nor their disabling the account.
    const subject = { ...now, reservePct: 0, enabled: true, bench: null };
    const standing = assess(subject, { ...need, holding: now.id }, pool.policy, Date.now());
    if (!canWork(standing)) return standing.reason;
    const { headroom } = standing;
    if (!headroom) return null;
    const before = last.windows.find(({ key }) => key === headroom.window.key) ?? headroom.window;
    last = now;
    const tooQuick = headroom.room < RISES_AHEAD * (headroom.window.usedPct - before.usedPct);
    return tooQuick ? 'at this pace it is about to reach paid usage' : null;
  }

  function readMeter(): string | null {
    const reading = meter?.reading();
    if (!reading || reading === metered) return null;
    metered = reading;
    recordReading(pool, account.id, reading);
    return danger();
  }

  function judge(look: () => string | null): void {
    let reason: string | null;
    try {
      reason = watching ? look() : null;
    } catch (error) {
      reason = `it can bill, and its quota cannot be followed (${messageOf(error)})`;
    }
    if (!reason) return;
    end();
    stop(reason);
  }

  const meterTimer = meter && setInterval(judge, METER_MS, readMeter);
  const pollTimer = setTimeout(async () => {
    // A failed poll leaves the reading to go stale, which stops the worker in its turn.
    await poll(account.id, Date.now() - everyMs).catch(() => {});
    judge(danger);
    if (watching) pollTimer.refresh();
  }, everyMs);

  function end(): void {
    watching = false;
    clearInterval(meterTimer);
    clearTimeout(pollTimer);
  }
  return end;
}
