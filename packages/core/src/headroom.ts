import type { Account, LeaseKind, QuotaWindow } from './account.ts';
import type { Burn } from './burn.ts';
import { burnOf } from './burn.ts';
import type { Tier } from './intent.ts';
import type { Policy } from './policy.ts';
import { binds, hasReset, isStale, leftPct } from './quota.ts';
import { mayBill } from './spending/billing.ts';
import type { Tally } from './spending/tally.ts';

/** The work that would draw on an account. */
export interface Load {
  /** The tier that the user chose. */
  tier: Tier | null;
  /** By provider, the tier that its CLI runs where none is chosen, as far as that is known. */
  usualTiers: Readonly<Record<string, Tier>>;
  /** The tiers of the models that are running, its subagents' included. */
  runningTiers: Tier[];
  /** Unattended work leaves the account's reserve alone, and is kept from paid usage by a margin. */
  unattended: boolean;
  /** Each of its requests waits for the guard. */
  gated: boolean;
  /** The user has approved of starting it with no fresh reading. */
  blindApproved: boolean;
  burn: Burn;
  /** The work's own agents, subagents included. */
  agents: number;
  /** The account that the work already has a lease on. */
  holding: string | null;
}

/** What one window has left for a load, in percent of that window. */
export interface Headroom {
  window: QuotaWindow;
  /** What may still be used: past the reserve and the margin before paid usage. Negative when overdrawn. */
  room: number;
  /** The room that is there even if a reset that no reading has shown yet comes late. */
  sureRoom: number;
  /** The room at which the load should wrap up. */
  lowAt: number;
  /** The cost of one request. */
  burn: number;
}

/** One unseen, one that gets the message, one for the note and one for the last word. */
const WRAP_UP_REQUESTS = 4;
/** However steep the burn, three quarters of a window go to work. */
const HIGHEST_LOW_PCT = 25;
/** Vendors round their figures down to whole percents. */
export const ROUNDING_PCT = 1;

export const tierOn = ({ provider }: Account, load: Pick<Load, 'tier' | 'usualTiers'>): Tier | null =>
  load.tier ?? load.usualTiers[provider] ?? null;

/** The windows that count the load's requests. */
export const windowsFor = (account: Account, load: Load): QuotaWindow[] =>
  account.windows.filter(
    ({ scope }) => binds(scope, tierOn(account, load)) || load.runningTiers.some((tier) => tier === scope),
  );

/** The load, with the models that it was seen to run on the account. */
export function withModels<L extends Load>(load: L, { provider }: Pick<Account, 'provider'>, { models }: Tally): L {
  const main = models[0]?.tier ?? null;
  const usualTiers = main === null ? load.usualTiers : { ...load.usualTiers, [provider]: main };
  return { ...load, usualTiers, runningTiers: models.flatMap(({ tier }) => tier ?? []) };
}

export const otherLeases = ({ id, leases }: Account, load: Load): number =>
  Math.max(0, leases.session + leases.interactive + leases.worker - (load.holding === id ? 1 : 0));

/** The binding windows of which something is known. */
export function headrooms(account: Account, load: Load, policy: Policy, now: number): Headroom[] {
  const bills = mayBill(account, now);
  const reserve = load.unattended ? account.reservePct : 0;
  // An agent that passes no gate may have a request in flight by the time it is stopped.
  const inFlight = load.gated ? 0 : load.agents;
  // Any agent's next request may cost twice what the last ones did. The others on the account are taken to pass no gate.
  const unseen = load.unattended ? inFlight + load.agents + 2 * otherLeases(account, load) : 0;
  return windowsFor(account, load).flatMap((window) => {
    const guarded = bills || reserve > 0;
    // Use only grows until the reset, so where it guards money an old figure still counts, as a lower bound.
    if (isStale(window, policy, now) && !guarded) return [];
    const burn = burnOf(load.burn, window);
    const margin = bills ? ROUNDING_PCT + burn * unseen : 0;
    const kept = reserve > 0 ? reserve + burn * inFlight : 0;
    const unread = guarded ? (window.unreadPct ?? 0) : 0;
    // A reset may come late. Where that would bill, it is believed only if one more request is safe either way.
    const unproven = bills && hasReset(window, now);
    const ifLate = 100 - window.usedPct - unread - Math.max(margin, 2 * burn + ROUNDING_PCT);
    const room = unproven && ifLate < 0 ? ifLate : leftPct(window, now) - unread - Math.max(kept, margin);
    const sureRoom = unproven ? Math.min(room, ifLate + burn) : room;
    // The margin is part of the percent at which the user wants a wrap-up.
    const drainPct = policy.drainPct - (kept > margin ? 0 : margin);
    const lowAt = Math.max(drainPct, Math.min(HIGHEST_LOW_PCT, burn * WRAP_UP_REQUESTS * load.agents));
    return [{ window, room, sureRoom, lowAt, burn }];
  });
}

/** The readings are missing or too old to guard money by. */
export const isBlind = (rooms: Headroom[], load: Load, policy: Policy, now: number): boolean =>
  !load.blindApproved && (rooms.length === 0 || rooms.some(({ window }) => isStale(window, policy, now)));

/** The window that is nearest to being low. */
export const tightest = (rooms: Headroom[]): Headroom | undefined =>
  rooms.toSorted((a, b) => a.room - a.lowAt - (b.room - b.lowAt))[0];

/** The part of a rise in the account's windows that is the load's own. Workers are at work all the time, and others may idle. */
export const ownShare = ({ leases }: Account, kind: LeaseKind): number =>
  1 / Math.max(1, leases.worker + (kind === 'worker' ? 0 : 1));
