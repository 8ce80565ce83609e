import { backoff, MINUTE, SECOND } from '@aiq/core/time';
import { reapLeases } from '@aiq/pool/leases';
import { pollAccount } from '@aiq/pool/poll';
import { type PoolAccount, poolAccounts } from '@aiq/pool/pool';
import { hasLoginMoved } from '@aiq/pool/vetting';
import type { Services } from './runtime/services.ts';

/** Leaves the moment of a reset to the sessions that wake at it. */
const AFTER_RESET_MS = 4 * SECOND;
/** How often to ask while a reset is overdue, and for how long. */
const OVERDUE_POLL_MS = 20 * SECOND;
const OVERDUE_MS = 10 * MINUTE;
/** How often to ask about an account whose agent sends requests that bring no reading. */
const BLIND_POLL_MS = 10 * SECOND;

export function nextPoll({ polledAt, pollFailures, windows, login }: PoolAccount, intervalMs: number): number {
  if (polledAt === null) return 0;
  if (pollFailures > 0) {
    const first = login === 'ok' || login === 'unknown' ? Math.min(intervalMs, 30 * SECOND) : intervalMs;
    return polledAt + backoff(pollFailures - 1, first, Math.max(intervalMs, 10 * MINUTE));
  }
  const resets = windows.flatMap(({ resetsAt }) =>
    resetsAt === null || polledAt > resetsAt + OVERDUE_MS
      ? []
      : [Math.max(resetsAt + AFTER_RESET_MS, polledAt + OVERDUE_POLL_MS)],
  );
  return Math.min(polledAt + intervalMs, ...resets);
}

/** Keeps every enabled account's reading fresh. A live account is polled too, for what its feed lacks. */
export function startPolling({ pool, log, events, userEnv }: Services, blindAccounts: () => string[]): void {
  const underWay = new Set<string>();
  let nextLook = 0;

  function poll(id: string): void {
    underWay.add(id);
    pollAccount(pool, id, userEnv)
      .catch((err) => log.error({ err, account: id }, 'could not poll'))
      .finally(() => {
        underWay.delete(id);
        events.emit('accounts', id);
      });
  }

  events.on('accounts', () => {
    nextLook = 0;
  });
  events.on('pulse', () => {
    const now = Date.now();
    const blind = blindAccounts();
    if (now < nextLook && blind.length === 0) return;
    reapLeases(pool);
    nextLook = now + MINUTE;
    for (const account of poolAccounts(pool)) {
      const hurried = blind.includes(account.id) && account.pollFailures === 0;
      if ((!account.enabled && !hurried) || underWay.has(account.id)) continue;
      const due = nextPoll(account, hurried ? BLIND_POLL_MS : pool.config.poll.interval_seconds * SECOND);
      // A poll that lies in the future was made before the clock was set back.
      const inDoubt =
        account.leases.session + account.leases.worker > 0 && account.pollFailures === 0 && hasLoginMoved(account);
      if (due <= now || inDoubt || (account.polledAt ?? 0) > now) poll(account.id);
      else nextLook = Math.min(nextLook, due);
    }
  });
}
