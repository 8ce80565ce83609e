/** Where a task's next milestone could run, and whether that could cost money. */

import type { Account } from '../account.ts';
import { rankForWorkers, type WorkerStanding } from '../dispatch.ts';
import { windowsFor } from '../headroom.ts';
import { whyNot } from '../planner.ts';
import { isStale } from '../quota.ts';
import { billingOf, billsEveryRequest, withoutConsentKey } from '../spending/billing.ts';
import { benchedUntil, type Need, ONLY_CREDITS, plainNeed } from '../standing.ts';
import type { Candidate, TaskWorld } from './protocol.ts';
import type { Cost, Grant, Task, Wait } from './state.ts';

export interface Offer {
  account: Candidate;
  standing: WorkerStanding;
  /** Null for a run that can draw on plan quota only. */
  price: { cost: Cost; why: string } | null;
}

const SPILLING_RUN = 'it has paid usage switched on, and the run may spill into it';
export const GUARDED_RUN = 'it has paid usage switched on, and aiq would stop the run short of it';

export const isGrantFor = ({ account, fingerprint, cost, why }: Grant, offer: Offer): boolean =>
  account === offer.account.id &&
  fingerprint === offer.account.fingerprint &&
  cost === offer.price?.cost &&
  (cost !== 'can-bill' || why === offer.price.why);

/** The queue asks the user about an account with no fresh reading, where other work does without it. */
function needOn(accounts: Candidate[], task: Task, { vetted, allowed }: TaskWorld): Need {
  const need = plainNeed([...new Set(accounts.map(({ provider }) => provider))], {
    allowed,
    tier: task.intent.tier,
    blindApproved: true,
  });
  const usualTiers = { ...task.tiers };
  for (const { id, provider } of accounts) {
    const { fault = null, tier = null } = vetted[id] ?? {};
    if (fault) need.obstacles[id] = { kind: 'ruled-out', reason: fault };
    if (tier !== null) usualTiers[provider] ??= tier;
  }
  return { ...need, usualTiers };
}

/** An account on which every request is billed bars other work. The queue asks about it instead. */
const unbarred = (account: Candidate): Candidate => ({
  ...account,
  login: account.login === 'metered' ? 'ok' : account.login,
  extraUsage: account.extraUsage || account.quota === 'none',
});

function meteredReason(account: Candidate, now: number): string | null {
  if (account.login === 'metered') return 'its login bills per request';
  if (account.quota === 'untold') return 'it does not report its quota, so each request may be billed';
  return billsEveryRequest(account, now) ? ONLY_CREDITS : null;
}

/** A run starts unasked only on the vendor's word that paid usage is off, given since the task was added. */
export const isPriceKnown = (account: Account, task: Task, maxAgeMs: number, now: number): boolean =>
  account.billingAt >= Math.max(task.createdAt, now - maxAgeMs);

function priceOf(account: Candidate, need: Need, task: Task, world: TaskWorld): Offer['price'] {
  const { proposal } = task;
  const { policy, now } = world;
  // A new daemon has vetted nothing, and must not take that for a change in what the user was asked.
  const asked = proposal?.account === account.id ? proposal : null;
  const vetting = world.vetted[account.id];
  const remembered = asked?.cost === 'metered' ? asked.why : null;
  const metered = (vetting ? vetting.billing : remembered) ?? meteredReason(account, now);
  if (metered) return { cost: 'metered', why: metered };
  const windows = windowsFor(account, need);
  if (account.quota === 'plan' && (windows.length === 0 || windows.some((window) => isStale(window, policy, now))))
    return { cost: 'unknown', why: 'aiq has no fresh reading of its quota, so it may cost money' };
  const billing = billingOf(account, now);
  if (billing === 'on') {
    return { cost: 'can-bill', why: account.extraUsage ? SPILLING_RUN : GUARDED_RUN };
  }
  // An account that has not been vetted yet is about to be asked.
  const outdated = (vetting || asked?.cost === 'unknown') && !isPriceKnown(account, task, policy.staleAfterMs, now);
  if (billing === 'unknown' || outdated)
    return { cost: 'unknown', why: 'aiq cannot tell whether it has paid usage switched on' };
  return world.approveEveryRun ? { cost: 'setting', why: 'queue.approve_every_run is on' } : null;
}

function offerOf(account: Candidate, standing: WorkerStanding, need: Need, task: Task, world: TaskWorld): Offer {
  const { reservePct, quota } = account;
  const refused = benchedUntil({ ...account, extraUsage: true }, need, world.now) > 0;
  const overflows = billingOf(account, world.now) === 'on' && quota === 'plan' && reservePct === 0 && !refused;
  if (standing.verdict !== 'spent' || !overflows)
    return { account, standing, price: priceOf(account, need, task, world) };
  const reason = withoutConsentKey(standing.reason ?? 'it has no room');
  return {
    account,
    standing: { ...standing, verdict: 'low', slots: world.rules.cap - account.leases.worker },
    price: { cost: 'overflow', why: `${reason}, so the run would go on into paid usage` },
  };
}

/** Every account of the task's tools: those with room first, then by the user's order of tools, then by the pool's. */
export function offersFor(task: Task, world: TaskWorld): Offer[] {
  const waived = (offer: Offer) =>
    world.grants.some((grant) => isGrantFor(grant, offer)) ? { ...offer, price: null } : offer;
  const offers = (task.ordered ? task.tools.map((tool) => [tool]) : [task.tools]).flatMap((tools) => {
    const accounts = world.accounts.filter(({ provider }) => tools.includes(provider));
    const need = needOn(accounts, task, world);
    return rankForWorkers(accounts.map(unbarred), need, world.rules, world.policy, world.now).flatMap((standing) =>
      accounts
        .filter(({ id }) => id === standing.account.id)
        .map((account) => waived(offerOf(account, standing, need, task, world))),
    );
  });
  const grade = ({ account, standing, price }: Offer): number => {
    if (price?.cost === 'overflow') return 3;
    if (standing.verdict !== 'ready') return 2;
    // A stuck agent is replaced by another tool's where there is one.
    if (task.stuck?.remedy === 'replace') return account.provider === task.stuck.tool ? 1 : 0;
    // Staying keeps the conversation and its warm cache.
    return account.id === task.seat?.account && task.conversation ? 0 : 1;
  };
  return offers.sort((a, b) => grade(a) - grade(b));
}

/** Why none of `offers` can work. */
export function waitFor(offers: Offer[], task: Task): Wait {
  const standings = offers.map(({ standing }) => standing);
  const spent = standings.filter(({ verdict }) => verdict === 'spent');
  const why = whyNot(standings).replace(/\.$/, '') || `there is none for ${task.tools.join(' or ')}`;
  if (spent.length === 0) return { kind: 'barred', reason: `No account can take it: ${why}.`, until: null };
  const ends = spent.flatMap(({ until }) => until ?? []);
  return { kind: 'quota', reason: `It waits for quota: ${why}.`, until: ends.length > 0 ? Math.min(...ends) : null };
}
