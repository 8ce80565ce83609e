import type { QuotaWindow } from '@aiq/core/account';
import * as v from 'valibot';
import { tierOf } from './models.ts';

const MAIN_LIMIT = 'codex';

/** Plans have windows of five hours and of a week. Any other length goes with the one on its side of a day. */
const DAY_MINUTES = 1440;

const Slot = v.nullish(
  v.object({ usedPercent: v.number(), windowDurationMins: v.nullish(v.number()), resetsAt: v.nullish(v.number()) }),
);

/** One limit, as the app server spells it. */
export const Limit = v.object({
  limitId: v.nullish(v.string()),
  limitName: v.nullish(v.string()),
  primary: Slot,
  secondary: Slot,
  credits: v.nullish(v.object({ hasCredits: v.boolean(), unlimited: v.boolean() })),
  /** A seat's monthly spending limit. */
  individualLimit: v.fallback(
    v.nullish(v.object({ remainingPercent: v.number(), resetsAt: v.nullish(v.number()) })),
    null,
  ),
});
export type Limit = v.InferOutput<typeof Limit>;

export function windowsOf(limit: Limit, observedAt: number): QuotaWindow[] {
  const id = limit.limitId ?? MAIN_LIMIT;
  const scope = id === MAIN_LIMIT ? 'all' : (tierOf(limit.limitName ?? '') ?? 'other');
  const windows = new Map<string, QuotaWindow>();
  for (const slot of [limit.primary, limit.secondary]) {
    if (!slot) continue;
    // Either slot can hold either window, so the slot decides only where the length is missing.
    const weekly = slot.windowDurationMins ? slot.windowDurationMins > DAY_MINUTES : slot === limit.secondary;
    const key = `${weekly ? 'weekly' : 'five_hour'}${scope === 'all' ? '' : `:${id}`}`;
    const usedPct = Math.min(100, Math.max(0, slot.usedPercent));
    if (usedPct < (windows.get(key)?.usedPct ?? 0)) continue;
    const resetsAt = slot.resetsAt ? slot.resetsAt * 1000 : null;
    windows.set(key, { key, span: weekly ? 'weekly' : 'short', scope, usedPct, resetsAt, observedAt });
  }
  return [...windows.values()];
}

export const creditsOf = ({ credits }: Limit): { canBill?: boolean } =>
  credits ? { canBill: credits.hasCredits || credits.unlimited } : {};
