import type { Tier } from './intent.ts';

/** One quota window as last read. Every time in aiq is in epoch milliseconds. */
export interface QuotaWindow {
  /** `five_hour` and `weekly` for the windows that all models share, and `<one of those>:<model>` for a model's own. */
  key: string;
  /** `monthly` is the spending limit of a seat that has no plan quota. */
  span: 'short' | 'weekly' | 'monthly';
  /** Whose requests it counts: all, those of one tier, or those of a model outside the tiers. */
  scope: 'all' | Tier | 'other';
  usedPct: number;
  resetsAt: number | null;
  /** When the vendor sent this figure, which for a cached or repeated one is earlier than when aiq saw it. */
  observedAt: number;
  /** What work that has ended is thought to have used since then. */
  unreadPct?: number;
}

/**
 * `metered` is a login that works but bills an API key or another paid route instead of the subscription.
 * `changed` is someone else's than the one that the user added.
 */
export type Login = 'ok' | 'signed-out' | 'metered' | 'changed' | 'unknown';

/** An account is left alone until `until`, because the vendor refused it or aiq stopped short of its end. */
export interface Bench {
  since: number;
  until: number;
  scope: QuotaWindow['scope'];
  /** Refusals in a row, which space out the tries when a reset comes late. */
  strikes: number;
  /** Other than the vendor's limit: it wants credits for the model, which no reset changes, or the guard stopped the work. */
  cause?: 'credits' | 'guard';
}

export type LeaseKind = 'session' | 'interactive' | 'worker';

/** All that a decision needs to know about an account. */
export interface Account {
  id: string;
  provider: string;
  name: string;
  enabled: boolean;
  login: Login;
  windows: QuotaWindow[];
  /** Whether the vendor goes on serving, for money, once a window is full. Null until a reading says. */
  canBill: boolean | null;
  /** When the vendor last said so. Ask `billingOf` instead of reading these two. */
  billingAt: number;
  /** `none` is a seat whose good polls show no plan quota. `untold` is a CLI that reports neither quota nor money. */
  quota: 'plan' | 'none' | 'untold';
  /** Patterns for the names of models that the plan may not include. */
  paidModels: string[];
  /** The user consents to paid usage on this account. */
  extraUsage: boolean;
  /** The tiers that the account offers, or null where the vendor does not say. */
  tiers: Tier[] | null;
  bench: Bench | null;
  /** The part of every window that unattended work leaves for the user. */
  reservePct: number;
  leases: Record<LeaseKind, number>;
}
