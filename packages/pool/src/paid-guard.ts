import { assess, canWork, type Need } from '@aiq/core/standing';
import { SECOND } from '@aiq/core/time';
import type { Poll } from './placement.ts';
import { type Pool, type PoolAccount, poolAccounts } from './pool.ts';
import { readAt } from './routing.ts';

/** Half of the minute for which a vendor's CLI may cache a reading. */
const CHECK_MS = 30 * SECOND;
/** The next reading may be a cached one and a check late, so the room must cover more than one more rise. */
const RISES_AHEAD = 2;

/**
 * Polls the account of a running worker, if it can bill, and calls `stop` once with the reason when the worker could
 * reach paid usage before the next reading. The returned function ends the watch.
 */
export function guardAgainstBilling(
  pool: Pool,
  { account, need, poll }: { account: PoolAccount; need: Need; poll: Poll },
  stop: (reason: string) => void,
): () => void {
  if (!account.canBill || pool.policy.extraUsage) return () => {};
  const everyMs = Math.min(CHECK_MS, pool.config.poll.interval_seconds * SECOND);
  let last = account;
  let timer: NodeJS.Timeout | undefined = setTimeout(check, everyMs);

  function danger(): string | null {
    const now = poolAccounts(pool).find(({ id }) => id === account.id);
    if (!now?.canBill) return null;
    // Only money is a reason to cut a worker short: not the user's reserve, nor their disabling the account.
    const subject = { ...now, reservePct: 0, enabled: true, bench: null };
    const standing = assess(subject, { ...need, holding: now.id }, pool.policy, Date.now());
    if (!canWork(standing)) return standing.reason;
    const { headroom } = standing;
    if (!headroom || readAt(now) === readAt(last)) return null;
    const before = last.windows.find(({ key }) => key === headroom.window.key) ?? headroom.window;
    last = now;
    const tooQuick = headroom.room < RISES_AHEAD * (headroom.window.usedPct - before.usedPct);
    return tooQuick ? 'at this pace it is about to reach paid usage' : null;
  }

  async function check(): Promise<void> {
    // A failed poll leaves the reading to go stale, which stops the worker in its turn.
    await poll(account.id, Date.now() - everyMs).catch(() => {});
    if (!timer) return;
    const reason = danger();
    if (reason) stop(reason);
    else timer.refresh();
  }

  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}
