/** Finds an everyday launch its account and takes the lease, with or without a daemon. */

import type { QuotaWindow } from '@aiq/core/account';
import { pickInteractive } from '@aiq/core/dispatch';
import { refusal, type UserError } from '@aiq/core/errors';
import { windowsFor } from '@aiq/core/headroom';
import { rank, whyNot } from '@aiq/core/planner';
import { isStale } from '@aiq/core/quota';
import { isGuarded, mayBill } from '@aiq/core/spending/billing';
import { canWork, type Need, type Standing } from '@aiq/core/standing';
import { backoff, clockWords, MINUTE, SECOND } from '@aiq/core/time';
import type { AccountRecord } from '@aiq/store/accounts';
import { admit, type Claim, reapLeases } from './leases.ts';
import type { Pool, PoolAccount } from './pool.ts';
import { rankWorkers } from './routing.ts';

/** Polls an account uncached, unless a poll that began after `unlessSince` has. A launch loads the code only if it must. */
export type Poll = (id: string, unlessSince: number) => Promise<void>;

export interface Placing {
  claim: Claim;
  need: Need;
  /** The only account to consider. */
  only: string | null;
  /** For an interactive launch: the accounts to keep to, in order. */
  habits: string[];
  /** Until when a worker waits for a slot. Null does not wait. */
  waitUntil: number | null;
  poll: Poll;
}

/** As many as are polled at once. */
const POLLS_PER_ROUND = 4;
/** How old a reading may be where it guards money. */
const BILLING_FRESH_MS = MINUTE;
/** Someone who has just signed in with the vendor's own command is not kept waiting longer. */
const SIGN_IN_RECHECK_MS = 5 * SECOND;
/** The mean pause between two looks for a free slot. Each takes the database's write lock for a millisecond. */
const WAIT_STEP_MS = 100;

/** On macOS each look for a killed worker's slot starts a `ps` for every lease. */
const REAP_EVERY_MS = SECOND;

const isOpenTo = ({ allowed, obstacles }: Need, { id, provider, enabled }: Standing['account']): boolean =>
  enabled && (allowed?.includes(id) ?? true) && !obstacles[id] && !obstacles[provider];

/** Whether a poll could tell something new about the account. Polls that give no reading are spaced out. */
function isDue({ policy }: Pool, account: PoolAccount, need: Need, now: number): boolean {
  const { login, polledAt, pollFailures, quota } = account;
  const sincePoll = now - (polledAt ?? 0);
  if (login !== 'ok' && login !== 'unknown') return sincePoll > SIGN_IN_RECHECK_MS;
  if (pollFailures > 0 && sincePoll < backoff(pollFailures, 15 * SECOND, policy.staleAfterMs)) return false;
  if (quota !== 'plan') return sincePoll > policy.staleAfterMs;
  const windows = windowsFor(account, need);
  if (windows.length === 0 || windows.some((window) => isStale(window, policy, now)))
    return pollFailures > 0 || sincePoll > Math.min(BILLING_FRESH_MS, policy.staleAfterMs);
  const isOld = ({ observedAt }: QuotaWindow) => now - observedAt > BILLING_FRESH_MS;
  return need.unattended && mayBill(account, now) && windows.some(isOld);
}

/** Only an estimate of what ended work has used may be what keeps the account from working. */
const isOnlyEstimated = ({ windows, pollFailures }: PoolAccount): boolean =>
  pollFailures === 0 && windows.some(({ unreadPct }) => unreadPct);

/** A person can sign in, or read an old conversation, on an account that no worker could use. */
function lastResort(standings: Standing[], { need, only }: Placing): Standing | undefined {
  const open = standings.filter(({ account }) => isOpenTo(need, account));
  const spent = open.find(({ verdict }) => verdict === 'spent');
  if (spent) return only && !mayBill(spent.account, Date.now()) ? spent : undefined;
  return open.find(({ account }) => account.login === 'signed-out');
}

function decide(pool: Pool, accounts: PoolAccount[], placing: Placing, polled: Set<string>) {
  const { claim, need, only, habits } = placing;
  const now = Date.now();
  const candidates = accounts.filter(({ id }) => id === (only ?? id));
  const workers = claim.kind === 'worker' ? rankWorkers(pool, candidates, need, now) : null;
  const standings: Standing[] = workers ?? rank(candidates, need, pool.policy, now);
  const best = workers
    ? workers.find(({ slots }) => slots > 0)
    : pickInteractive(standings, { habits, switchPct: pool.config.selection.switch_pct, tier: need.tier }, now);

  const byId = new Map(candidates.map((account) => [account.id, account]));
  const open = standings.flatMap(({ account }) => (isOpenTo(need, account) && byId.get(account.id)) || []);
  const due = open.filter(
    (account) => !polled.has(account.id) && (isDue(pool, account, need, now) || (!best && isOnlyEstimated(account))),
  );
  const chosen = byId.get((best ?? (workers ? undefined : lastResort(standings, placing)))?.account.id ?? '');
  if (!best || !chosen) return { standings, chosen, due };
  // An old reading matters where it guards money or a reserve, or where there is another account to choose.
  const doubted = due.includes(chosen) && (isGuarded(chosen, now) || open.length > 1);
  return { standings, chosen, due: doubted ? [chosen, ...due.filter((other) => other !== chosen)] : [] };
}

function refusalFor(standings: Standing[], waited: boolean): UserError {
  const why = standings.length > 0 ? `${whyNot(standings)}.` : '`aiq account add` adds one.';
  if (standings.some(canWork)) {
    if (waited) return refusal('wait-timeout', `No worker slot came free in time. ${why}`);
    return refusal('at-worker-cap', `Every worker slot is taken. ${why} AIQ_WAIT=10m waits for one.`);
  }
  const spent = standings.filter(({ verdict }) => verdict === 'spent');
  if (spent.length === 0) return refusal('no-accounts', `There is no account to use. ${why}`);
  const back = Math.min(...spent.map(({ until }) => until ?? Number.POSITIVE_INFINITY));
  const when = Number.isFinite(back) ? ` The first is back at ${clockWords(back, Date.now())}.` : '';
  return refusal('pool-exhausted', `No account has quota to spare. ${why}${when}`);
}

/** The account that now holds the claim's lease. Throws a refusal where there is none. */
export async function leaseAccount(pool: Pool, placing: Placing): Promise<PoolAccount> {
  const { claim, waitUntil, poll } = placing;
  const polled = new Set<string>();
  for (let reapedAt = 0; ; ) {
    if (Date.now() - reapedAt >= REAP_EVERY_MS) {
      reapLeases(pool);
      reapedAt = Date.now();
    }
    const { standings, chosen, due } = admit(pool, claim, (accounts) => {
      const result = decide(pool, accounts, placing, polled);
      return { account: result.due.length === 0 ? (result.chosen?.id ?? null) : null, result };
    });
    if (due.length > 0) {
      const round = due.slice(0, POLLS_PER_ROUND);
      for (const { id } of round) polled.add(id);
      await Promise.all(round.map(({ id, polledAt }) => poll(id, polledAt ?? 0)));
      continue;
    }
    if (chosen) return chosen;
    if (waitUntil === null || Date.now() >= waitUntil || !standings.some(canWork))
      throw refusalFor(standings, waitUntil !== null);
    await new Promise((resolve) => setTimeout(resolve, WAIT_STEP_MS * (0.5 + Math.random())));
    polled.clear();
  }
}

/** For a poll that the guard wants: one that began since this time will do. After failures that reaches further back. */
export const guardPollSince = ({ pollFailures }: AccountRecord, now: number): number =>
  pollFailures === 0 ? now : now - backoff(pollFailures, 2 * SECOND, 5 * MINUTE);
