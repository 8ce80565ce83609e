/** The vendor's side of a subscription: what is used, what is refused and what is billed. */

export interface Window {
  /** Percent. */
  used: number;
  /** Epoch seconds. */
  resetsAt: number;
}

/** Every field may be edited at any time. */
export interface Ledger {
  /** Null on a plan without this window. */
  fiveHour: Window | null;
  weekly: Window | null;
  /** Weekly caps on single models, by a part of the model's name such as `Opus` or `Astra`. */
  scoped: Record<string, Window>;
  /** Percent that one turn adds to each window that binds it. */
  costPerRequest: number;
  /** Past 100% the vendor goes on serving, and bills: Claude's extra usage, Codex's credits. */
  paid: boolean;
  /** Parts of the names of models that the plan does not include: each request is billed, or refused without `paid`. */
  creditModels: string[];
  /** A seat with no windows has this spending limit. */
  monthly?: Window;
  /** The settings that the organization's server imposes on Claude Code, on a `team` plan. */
  policy?: Record<string, unknown>;
  /** False revokes the login. */
  authOk: boolean;
  /** Windows reset this long after the time that they announce. */
  resetDelaySeconds: number;
  /** The next `requests` turns fail with this status. A 429 here is throttling, not quota. */
  outage?: { status: number; requests: number };
  /** The usage endpoint answers with this status. */
  usageError?: number;
  /** Merged into the usage endpoint's body. */
  usageOverrides?: Record<string, unknown>;
  /** Merged into the headers of a model's response. */
  extraHeaders?: Record<string, string>;
}

/** A window with its place in the ledger. `model` is set on a per-model cap. */
export interface Meter {
  kind: 'fiveHour' | 'weekly' | 'scoped';
  model?: string;
  seconds: number;
  window: Window;
}

const FIVE_HOURS = 5 * 3600;
const WEEK = 7 * 24 * 3600;

export const epoch = (): number => Math.floor(Date.now() / 1000);

export const newLedger = (): Ledger => ({
  fiveHour: { used: 0, resetsAt: epoch() + FIVE_HOURS },
  weekly: { used: 0, resetsAt: epoch() + WEEK },
  scoped: {},
  costPerRequest: 1,
  paid: false,
  creditModels: [],
  authOk: true,
  resetDelaySeconds: 0,
});

/** The account's windows, shortest first. */
export function metersOf({ fiveHour, weekly, scoped }: Ledger): Meter[] {
  const meters: Meter[] = [];
  if (fiveHour) meters.push({ kind: 'fiveHour', seconds: FIVE_HOURS, window: fiveHour });
  if (weekly) meters.push({ kind: 'weekly', seconds: WEEK, window: weekly });
  for (const [model, window] of Object.entries(scoped)) meters.push({ kind: 'scoped', model, seconds: WEEK, window });
  return meters;
}

const bindingMeters = (ledger: Ledger, model: string): Meter[] =>
  metersOf(ledger).filter((meter) => model.toLowerCase().includes(meter.model?.toLowerCase() ?? ''));

export function rollOver(ledger: Ledger): void {
  for (const { window, seconds } of metersOf(ledger)) {
    if (window.resetsAt + ledger.resetDelaySeconds > epoch()) continue;
    window.used = 0;
    window.resetsAt = epoch() + seconds;
  }
}

/** The full window that keeps `model` from working for longest, if any. */
export const spentMeter = (ledger: Ledger, model: string): Meter | undefined =>
  bindingMeters(ledger, model)
    .filter(({ window }) => window.used >= 100)
    .sort((a, b) => b.window.resetsAt - a.window.resetsAt)[0];

export function charge(ledger: Ledger, model: string): void {
  for (const { window } of bindingMeters(ledger, model)) {
    window.used = Math.min(100, window.used + ledger.costPerRequest);
  }
}

export const needsCredits = ({ creditModels }: Ledger, model: string): boolean =>
  creditModels.some((part) => model.includes(part));

/** Whether a request draws on credits with no window full: in fast mode, on such a model, or on a seat with no plan quota. */
export const isBilledAnyway = (ledger: Ledger, body: Record<string, unknown>): boolean =>
  body.speed === 'fast' || needsCredits(ledger, `${body.model}`) || (ledger.paid && metersOf(ledger).length === 0);
