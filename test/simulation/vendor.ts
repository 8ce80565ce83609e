/** The truth about an account, of which aiq only ever sees readings. */
import type { QuotaWindow } from '@aiq/core/account';
import type { Tier } from '@aiq/core/intent';
import type { Signal } from '@aiq/core/signal';
import { HOUR, MINUTE, SECOND } from '@aiq/core/time';
import { after, broken, note, type Stage } from './stage.ts';

interface Meter extends Pick<QuotaWindow, 'key' | 'span' | 'scope'> {
  used: number;
  resetsAt: number;
  /** The part of a request's cost that counts against this window. */
  share: number;
}

export interface Subscription {
  id: string;
  provider: string;
  bills: boolean;
  /** The user consents to its paid usage. */
  mayPay: boolean;
  revoked: boolean;
  meters: Meter[];
  /** Counts resets, so that two moments can be known to lie within the same windows. */
  resets: number;
}

export type Refusal = Extract<Signal, { type: 'turn-failed' }>;

/** Windows are shorter than real ones, so that a night of few requests sees several resets. */
function keepResetting(stage: Stage, account: Subscription, meter: Meter): void {
  const { random } = stage;
  const timing = random.pick(['reset', 'reset', 'reset', 'late reset', 'early reset'] as const);
  const left = meter.resetsAt - stage.now;
  const late = random.int(SECOND, random.pick([10 * SECOND, 20 * MINUTE]));
  after(stage, { reset: left, 'late reset': left + late, 'early reset': left / 2 }[timing], () => {
    note(stage, account.id, timing);
    meter.used = 0;
    meter.resetsAt = stage.now + (meter.span === 'short' ? HOUR : 20 * HOUR);
    account.resets++;
    keepResetting(stage, account, meter);
  });
}

export function subscribe(stage: Stage, provider: string, n: number): Subscription {
  const { random, now } = stage;
  const bills = random.chance(0.35);
  const fullest = bills && stage.steep ? 30 : 101;
  const size = random.real(0.7, 1.3);
  const meter = (key: string, span: Meter['span'], scope: Meter['scope'], share: number): Meter => ({
    key,
    span,
    scope,
    share: share * size,
    used: fullest * (random.chance(span === 'short' ? 0.7 : 0.2) ? random.real(0.8, 1) : random.real(0, 0.7)),
    resetsAt: now + random.int(MINUTE, span === 'short' ? HOUR : 3 * HOUR),
  });
  const meters = [meter('five_hour', 'short', 'all', 1), meter('weekly', 'weekly', 'all', 0.15)];
  if (random.chance(0.25)) meters.push(meter('weekly:large', 'weekly', 0, 0.15));
  const account = {
    id: `${provider}${n}`,
    provider,
    bills,
    mayPay: random.chance(0.05),
    revoked: false,
    meters,
    resets: 0,
  };
  for (const each of meters) keepResetting(stage, account, each);
  return account;
}

const metersFor = ({ meters }: Subscription, tier: Tier | null): Meter[] =>
  meters.filter(({ scope }) => scope === 'all' || scope === tier);

export const trulyLeft = (account: Subscription, tier: Tier | null): number =>
  100 - Math.max(...metersFor(account, tier).map(({ used }) => used));

export const readingOf = ({ meters }: Subscription, now: number): QuotaWindow[] =>
  meters.map(({ key, span, scope, used, resetsAt }) => ({
    key,
    span,
    scope,
    usedPct: Math.min(100, Math.floor(used)),
    resetsAt,
    observedAt: now,
  }));

/** Charges one model request, or says why not. */
export function serve(stage: Stage, account: Subscription, tier: Tier | null, cost: number): Refusal | null {
  const { random } = stage;
  const refuse = (cause: Refusal['cause']): Refusal => ({ type: 'turn-failed', cause, detail: cause });
  if (account.revoked) return refuse('signed-out');
  if (random.chance(stage.odds.error)) return refuse(random.pick(['server', 'server', 'throttle', 'history', 'other']));
  const meters = metersFor(account, tier);
  const full = meters.find(({ used }) => used >= 100);
  if (full && !account.bills)
    return { ...refuse('limit'), scope: full.scope, ...(random.chance(0.8) && { resetsAt: full.resetsAt }) };
  if (full && !account.mayPay) broken('paid request', `${account.id} served one past its ${full.key} window`);
  for (const meter of meters) meter.used += cost * meter.share;
  return null;
}
