import type { Account, Bench } from './account.ts';
import { type Headroom, headrooms, isBlind, type Load, tierOn, tightest } from './headroom.ts';
import type { Policy } from './policy.ts';
import { binds, windowName } from './quota.ts';
import { type Score, scoreOf } from './score.ts';
import { billingOf, billsEveryRequest, isGuarded, mayBill, withConsentKey } from './spending/billing.ts';

/** Why some work cannot use an account, beyond what the account itself shows. A `dialog` yields to the user's key. */
export interface Obstacle {
  kind: 'dialog' | 'billing' | 'ruled-out';
  reason: string;
}

/** What some work asks of an account. */
export interface Need extends Load {
  /** The providers that can do the work. With `ordered` the first is preferred; without, the score alone decides. */
  providers: string[];
  ordered: boolean;
  /** The only accounts that may see this workspace, or null for all. */
  allowed: string[] | null;
  /** By account id, or by provider for all of its accounts. */
  obstacles: Record<string, Obstacle>;
}

/**
 * `ready` has real headroom, or is not known to lack it. `low` still works. `attended` works once the user answers a
 * dialog. `spent` comes back by itself, and `barred` only when the user changes something.
 */
export const VERDICTS = ['ready', 'low', 'attended', 'spent', 'barred'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Standing {
  account: Account;
  verdict: Verdict;
  /** Why it is not `ready`, as a phrase that follows the account's id and a colon. */
  reason: string | null;
  /** When a `spent` or `low` account is expected back. */
  until: number | null;
  headroom: Headroom | undefined;
  score: Score;
}

export const canWork = ({ verdict }: Standing): boolean => verdict === 'ready' || verdict === 'low';

/** A need with nothing special about it. */
export const plainNeed = (providers: string[], changes: Partial<Need> = {}): Need => ({
  providers,
  ordered: false,
  allowed: null,
  obstacles: {},
  tier: null,
  usualTiers: {},
  runningTiers: [],
  unattended: true,
  gated: false,
  blindApproved: false,
  burn: {},
  agents: 1,
  holding: null,
  ...changes,
});

export const changedLoginReason = (id: string): string =>
  `someone else is signed in on it (\`aiq account login ${id}\` confirms who)`;

export const ONLY_CREDITS = 'it has no plan quota, so every request is paid for';

function barrier(account: Account, need: Need, obstacle: Obstacle | undefined, now: number): string | null {
  const { id, enabled, login, tiers } = account;
  if (need.allowed && !need.allowed.includes(id)) return 'not allowed in this workspace';
  if (!enabled) return `disabled (\`aiq account enable ${id}\`)`;
  if (login === 'signed-out') return `signed out (\`aiq account login ${id}\`)`;
  if (login === 'metered') return `its login bills per request, not a subscription (\`aiq account login ${id}\`)`;
  if (login === 'changed') return changedLoginReason(id);
  if (need.unattended && billsEveryRequest(account, now) && !account.extraUsage)
    return withConsentKey(ONLY_CREDITS, account);
  if (need.tier !== null && tiers && !tiers.includes(need.tier)) return `has no model of tier ${need.tier}`;
  return obstacle && obstacle.kind !== 'dialog' ? obstacle.reason : null;
}

function spentReason(account: Account, spent: Headroom[], need: Need, now: number): string {
  const names = spent.map(({ window }) => windowName(window)).join(' and ');
  const subject = `its ${names} ${spent.length > 1 ? 'windows are' : 'window is'}`;
  const full = spent.every(({ window }) => window.usedPct >= 100);
  if (!full && need.unattended && account.reservePct > 0)
    return `${subject} down to its ${account.reservePct}% reserve`;
  if (!mayBill(account, now)) return `${subject} used up`;
  return withConsentKey(`${subject} ${full ? 'used up' : 'too close to paid usage'}`, account);
}

function benchReason(account: Account, { scope, cause }: Bench, now: number): string {
  if (cause === 'credits') return 'the vendor wants credits for this model';
  if (cause === 'guard' && account.reservePct > 0)
    return `work was stopped short of its ${account.reservePct}% reserve`;
  if (cause === 'guard' && mayBill(account, now))
    return withConsentKey('work was stopped short of paid usage', account);
  return scope === 'all' ? 'at its limit' : 'at its limit for this model';
}

/** When the last of these windows resets, or null if that is not known. */
export function recovery(rooms: Pick<Headroom, 'window'>[], now: number): number | null {
  const resets = rooms.map(({ window }) => window.resetsAt ?? 0);
  return resets.length > 0 && resets.every((at) => at > now) ? Math.max(...resets) : null;
}

/** Until when a refusal or the guard keeps the work off the account, or 0. The guard's word binds only what it guards. */
export function benchedUntil(account: Account, need: Need, now: number): number {
  const { bench } = account;
  if (!bench || bench.until <= now || !binds(bench.scope, tierOn(account, need))) return 0;
  return bench.cause === 'guard' && !(need.unattended && isGuarded(account, now)) ? 0 : bench.until;
}

export function assess(account: Account, need: Need, policy: Policy, now: number): Standing {
  const rooms = headrooms(account, need, policy, now);
  const headroom = tightest(rooms);
  const score = scoreOf(account, need, policy, now);
  const stand = (verdict: Verdict, reason: string | null = null, until: number | null = null): Standing => ({
    account,
    verdict,
    reason,
    until,
    headroom,
    score,
  });

  const obstacle = need.obstacles[account.provider] ?? need.obstacles[account.id];
  const barred = barrier(account, need, obstacle, now);
  if (barred) return stand('barred', barred);

  const guarded = need.unattended && isGuarded(account, now);
  const spent = rooms.filter(({ room, burn }) => room <= 0 || (guarded && room < burn));
  const { bench } = account;
  const benched = benchedUntil(account, need, now);
  const billing = billingOf(account, now);
  const overflows = account.extraUsage && billing === 'on' && account.quota === 'plan';
  if (spent[0] && overflows && !guarded && !benched && !obstacle)
    return stand('low', 'only paid usage is left', recovery(spent, now));
  if (spent[0]) {
    const until = Math.max(benched, recovery(spent, now) ?? 0) || null;
    return stand('spent', spentReason(account, spent, need, now), until);
  }
  if (bench && benched) return stand('spent', benchReason(account, bench, now), benched);
  if (need.unattended && mayBill(account, now) && isBlind(rooms, need, policy, now)) {
    const risk = billing === 'on' ? 'it can bill' : 'aiq cannot tell whether it can bill';
    return stand('spent', withConsentKey(`${risk}, and it has no fresh quota reading`, account));
  }

  if (obstacle) return stand('attended', obstacle.reason);
  if (billsEveryRequest(account, now)) return stand('low', ONLY_CREDITS);
  const low = rooms.filter(({ room, lowAt }) => room <= 2 * lowAt);
  if (!low[0]) return stand('ready');
  return stand(
    'low',
    `only ${Math.floor(low[0].room)}% of its ${windowName(low[0].window)} window to use`,
    recovery(low, now),
  );
}
