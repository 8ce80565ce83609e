/** Which account takes an everyday launch: a worker by its score, an interactive one by habit. */

import type { Account } from './account.ts';
import { windowsFor } from './headroom.ts';
import { rank } from './planner.ts';
import type { Policy } from './policy.ts';
import { bindingWindows, leftPct, windowName } from './quota.ts';
import { billsEveryRequest, mayBill, withConsentKey } from './spending/billing.ts';
import { assess, canWork, type Need, recovery, type Standing, VERDICTS } from './standing.ts';

export interface WorkerRules {
  /** The most workers on one account. */
  cap: number;
  weeklyReservePct: number;
}

/** One that `canWork` and has no `slots` is only busy: it takes a worker again once one of its own ends. */
export interface WorkerStanding extends Standing {
  /** How many more workers may start on the account now. */
  slots: number;
}

/** The account's standing for one more worker beside `workers` others, the cap aside. */
function standBeside(account: Account, workers: number, need: Need, rules: WorkerRules, policy: Policy, now: number) {
  const standing = assess({ ...account, leases: { ...account.leases, worker: workers } }, need, policy, now);
  if (!canWork(standing)) return standing;
  // Use only grows until the reset, so an old figure counts too.
  const reserved = windowsFor(account, need).filter(
    (window) =>
      window.span === 'weekly' && rules.weeklyReservePct > 0 && leftPct(window, now) <= rules.weeklyReservePct,
  );
  if (reserved[0]) {
    const reason = `its ${windowName(reserved[0])} window is down to the ${rules.weeklyReservePct}% that workers leave`;
    const until = recovery(
      reserved.map((window) => ({ window })),
      now,
    );
    return { ...standing, verdict: 'spent' as const, reason, until };
  }
  // A worker passes no gate, and its burn is not known yet, so it does not start where a session would be low.
  if (standing.verdict === 'low' && standing.headroom && mayBill(account, now)) {
    const reason = withConsentKey(
      `its ${windowName(standing.headroom.window)} window is too close to paid usage`,
      account,
    );
    return { ...standing, verdict: 'spent' as const, reason };
  }
  return standing;
}

function standForWorker(ranked: Standing, need: Need, rules: WorkerRules, policy: Policy, now: number): WorkerStanding {
  const { account, score } = ranked;
  const running = Math.max(0, account.leases.worker - (need.holding === account.id ? 1 : 0));
  const unseen = account.leases.worker - running;
  const beside = (workers: number) => standBeside(account, workers + unseen, need, rules, policy, now);
  const alone = { ...beside(0), account, score };
  if (!canWork(alone)) return { ...alone, slots: 0 };
  // Each worker widens the margin before paid usage, and nothing else depends on their number.
  let most = mayBill(account, now) && alone.headroom ? running : rules.cap;
  while (most < rules.cap && canWork(beside(most))) most++;
  if (most > running) return { ...ranked, slots: most - running };
  const reason =
    running >= rules.cap ? `at its cap of ${rules.cap} workers` : 'one more worker could run into paid usage';
  return { ...alone, reason, until: null, slots: 0 };
}

/** The accounts of the need's providers, best for a worker first. Those with a free slot come before all others. */
export function rankForWorkers(
  accounts: Account[],
  need: Need,
  rules: WorkerRules,
  policy: Policy,
  now: number,
): WorkerStanding[] {
  const keys = ({ account, slots, verdict }: WorkerStanding): number[] => [
    slots > 0 ? 0 : 1 + VERDICTS.indexOf(verdict),
    need.ordered ? VERDICTS.indexOf(verdict) : 0,
    need.ordered ? need.providers.indexOf(account.provider) : 0,
    Math.min(1, account.leases.interactive + account.leases.session),
  ];
  return rank(accounts, need, policy, now)
    .map((ranked) => standForWorker(ranked, need, rules, policy, now))
    .map((standing) => ({ standing, keys: keys(standing) }))
    .sort((a, b) => a.keys.map((key, index) => key - (b.keys[index] ?? 0)).find((step) => step !== 0) ?? 0)
    .map(({ standing }) => standing);
}

/**
 * The account for an interactive launch, from `standings` in `rank`'s order: the first of `habits` that is under
 * `switchPct`, else the best that is, else the best that works at all.
 */
export function pickInteractive(
  standings: Standing[],
  { habits, switchPct, tier }: { habits: string[]; switchPct: number; tier: Need['tier'] },
  now: number,
): Standing | undefined {
  const working = standings.filter(canWork);
  const roomy = working.filter(
    ({ account }) =>
      !billsEveryRequest(account, now) &&
      bindingWindows(account, tier).every((window) => 100 - leftPct(window, now) < switchPct),
  );
  return habits.flatMap((id) => roomy.filter(({ account }) => account.id === id))[0] ?? roomy[0] ?? working[0];
}
