import type { Account, QuotaWindow } from './account.ts';
import { type Burn, burnOf } from './burn.ts';
import type { Tier } from './intent.ts';
import type { Policy } from './policy.ts';
import { bindingWindows, hasReset, isStale, leftPct, mayBill } from './quota.ts';

/** The work that would draw on an account. */
export interface Load {
  tier: Tier | null;
  /** Unattended work leaves the account's reserve alone, and is kept from paid usage by a margin. */
  unattended: boolean;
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
/** For each agent: one request in flight, and one that costs twice what the last ones did. */
const UNSEEN_REQUESTS = 2;
/** Vendors round their figures down to whole percents. */
const ROUNDING_PCT = 1;

/** Whether aiq must stop the work itself, because the vendor would not stop it where the user wants. */
export const isGuarded = (account: Account, policy: Policy): boolean =>
  account.reservePct > 0 || mayBill(account, policy);

export const otherLeases = ({ id, leases }: Account, load: Load): number =>
  Math.max(0, leases.session + leases.interactive + leases.worker - (load.holding === id ? 1 : 0));

/** The binding windows of which something is known. */
export function headrooms(account: Account, load: Load, policy: Policy, now: number): Headroom[] {
  const bills = mayBill(account, policy);
  const reserve = load.unattended ? account.reservePct : 0;
  return bindingWindows(account, load.tier).flatMap((window) => {
    // Use only grows until the reset, so where it guards money an old figure still counts, as a lower bound.
    if (isStale(window, policy, now) && !bills && reserve === 0) return [];
    const burn = burnOf(load.burn, window);
    const agents = load.agents + otherLeases(account, load);
    const margin = bills ? ROUNDING_PCT + (load.unattended ? burn * UNSEEN_REQUESTS * agents : 0) : 0;
    // A reset may come late. Where that would bill, it is believed only if one more request is safe either way.
    const unproven = bills && hasReset(window, now);
    const ifLate = 100 - window.usedPct - Math.max(margin, burn + ROUNDING_PCT);
    const room = unproven && ifLate < 0 ? ifLate : leftPct(window, now) - Math.max(reserve, margin);
    const sureRoom = unproven ? Math.min(room, ifLate + burn) : room;
    const lowAt = Math.max(policy.drainPct, Math.min(HIGHEST_LOW_PCT, burn * WRAP_UP_REQUESTS * load.agents));
    return [{ window, room, sureRoom, lowAt, burn }];
  });
}

/** The window that is nearest to being low. */
export const tightest = (rooms: Headroom[]): Headroom | undefined =>
  rooms.toSorted((a, b) => a.room - a.lowAt - (b.room - b.lowAt))[0];
