import type { Account } from './account.ts';
import { type Headroom, headrooms, isGuarded, type Load, tightest } from './headroom.ts';
import type { Policy } from './policy.ts';
import { binds, isStale, mayBill, windowName } from './quota.ts';
import { type Score, scoreOf } from './score.ts';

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
  unattended: true,
  burn: {},
  agents: 1,
  holding: null,
  ...changes,
});

function barrier(account: Account, need: Need, obstacle: Obstacle | undefined): string | null {
  const { id, enabled, login, tiers } = account;
  if (need.allowed && !need.allowed.includes(id)) return 'not allowed in this workspace';
  if (!enabled) return `disabled (\`aiq account enable ${id}\`)`;
  if (login === 'signed-out') return `signed out (\`aiq account login ${id}\`)`;
  if (login === 'metered') return `its login bills per request, not a subscription (\`aiq account login ${id}\`)`;
  if (need.tier !== null && tiers && !tiers.includes(need.tier)) return `has no model of tier ${need.tier}`;
  return obstacle && obstacle.kind !== 'dialog' ? obstacle.reason : null;
}

function spentReason(account: Account, { window }: Headroom, need: Need, policy: Policy): string {
  const name = `its ${windowName(window)} window`;
  if (window.usedPct >= 100) return `${name} is used up`;
  if (need.unattended && account.reservePct > 0) return `${name} is down to its ${account.reservePct}% reserve`;
  return mayBill(account, policy) ? `${name} is too close to paid usage` : `${name} is used up`;
}

/** When the last of these windows resets, or null if that is not known. */
export function recovery(rooms: Pick<Headroom, 'window'>[], now: number): number | null {
  const resets = rooms.map(({ window }) => window.resetsAt ?? 0);
  return resets.length > 0 && resets.every((at) => at > now) ? Math.max(...resets) : null;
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
  const barred = barrier(account, need, obstacle);
  if (barred) return stand('barred', barred);

  const guarded = need.unattended && isGuarded(account, policy);
  const spent = rooms.filter(({ room, burn }) => room <= 0 || (guarded && room < burn));
  const { bench } = account;
  const benched = bench && bench.until > now && binds(bench.scope, need.tier) ? bench.until : 0;
  const mayOverflow = policy.extraUsage && account.canBill && !guarded && !benched && !obstacle;
  if (spent[0] && mayOverflow) return stand('low', 'only paid usage is left', recovery(spent, now));
  if (spent[0]) {
    const until = Math.max(benched, recovery(spent, now) ?? 0) || null;
    return stand('spent', spentReason(account, spent[0], need, policy), until);
  }
  if (benched) return stand('spent', bench?.scope === 'all' ? 'at its limit' : 'at its limit for this model', benched);
  const blind = rooms.length === 0 || rooms.some(({ window }) => isStale(window, policy, now));
  if (blind && account.canBill && !policy.extraUsage)
    return stand('spent', 'it can bill, and has no fresh quota reading');

  if (obstacle) return stand('attended', obstacle.reason);
  const low = rooms.filter(({ room, lowAt }) => room <= 2 * lowAt);
  if (!low[0]) return stand('ready');
  return stand(
    'low',
    `only ${Math.floor(low[0].room)}% of its ${windowName(low[0].window)} window to use`,
    recovery(low, now),
  );
}
