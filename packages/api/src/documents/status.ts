/** What `aiq status --json` prints, and what every view of the accounts is drawn from. Times are ISO strings. */

import type { QuotaWindow } from '@aiq/core/account';
import { hasReset, isStale, leftPct, windowName } from '@aiq/core/quota';
import { billingOf } from '@aiq/core/spending/billing';
import { iso } from '@aiq/core/time';
import { reapLeases } from '@aiq/pool/leases';
import { type Pool, poolAccounts } from '@aiq/pool/pool';
import { sameLogin } from '@aiq/pool/readings';
import { needIn, rankWorkers, workerCapacity } from '@aiq/pool/routing';
import { pinsOf } from '@aiq/pool/sticky';
import { PROFILES } from '@aiq/providers/profiles';

/** Raise it when a field goes away or changes its meaning. */
const SCHEMA_VERSION = 1;

const isoOrNull = (at: number | null): string | null => (at === null ? null : iso(at));
const rounded = (value: number): number => Number(value.toFixed(2));

const windowStatus = ({ policy }: Pool, window: QuotaWindow, now: number) => ({
  key: window.key,
  name: windowName(window),
  /** As last read. `left_pct` allows for a reset since. */
  used_pct: window.usedPct,
  left_pct: rounded(leftPct(window, now)),
  resets_at: isoOrNull(window.resetsAt),
  observed_at: iso(window.observedAt),
  has_reset: hasReset(window, now),
  stale: isStale(window, policy, now),
  scope: window.scope,
});

/**
 * The accounts in the order in which workers would take them. `eligible` means that one could start there now.
 * The rules and pins of `workspace` apply, if one is given.
 */
export function statusDocument(pool: Pool, now: number, workspace: string | null = null) {
  reapLeases(pool);
  const accounts = poolAccounts(pool);
  const providers = PROFILES.map(({ name }) => name);
  const standings = rankWorkers(pool, accounts, needIn(pool, workspace, providers), now);
  const pins = workspace === null ? [] : pinsOf(pool, workspace);
  return {
    schema_version: SCHEMA_VERSION,
    generated_at: iso(now),
    workspace,
    worker_capacity: { ...Object.fromEntries(providers.map((name) => [name, 0])), ...workerCapacity(standings) },
    accounts: standings.flatMap(({ account: { id }, verdict, reason, until, score, slots }, index) =>
      accounts
        .filter((account) => account.id === id)
        .map((account) => ({
          id,
          provider: account.provider,
          name: account.name,
          enabled: account.enabled,
          eligible: slots > 0,
          reason,
          score: rounded(score.value),
          rank: index + 1,
          workers: account.leases.worker,
          windows: account.windows.map((window) => windowStatus(pool, window, now)),
          verdict,
          back_at: isoOrNull(until),
          worker_slots: slots,
          leases: account.leases,
          terms: score.terms.map(({ key, known, leftPct, hours, weight, value }) => ({
            key,
            known,
            left_pct: rounded(leftPct),
            hours: rounded(hours),
            weight,
            value: rounded(value),
          })),
          login: account.login,
          email: account.email,
          plan: account.plan,
          same_login_as: accounts.filter((other) => sameLogin(account, other)).map((other) => other.id),
          can_bill: { on: true, off: false, unknown: null }[billingOf(account, now)],
          extra_usage: account.extraUsage,
          quota: account.quota,
          reserve_pct: account.reservePct,
          pinned: pins.includes(id),
          polled_at: isoOrNull(account.polledAt),
          problem: account.problem,
        })),
    ),
  };
}

export type StatusDocument = ReturnType<typeof statusDocument>;
export type AccountStatus = StatusDocument['accounts'][number];
export type WindowStatus = AccountStatus['windows'][number];
