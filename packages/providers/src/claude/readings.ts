import type { QuotaWindow } from '@aiq/core/account';
import * as v from 'valibot';
import { maybe, parseAs } from './json.ts';

const Window = maybe(v.object({ used_percentage: v.number(), resets_at: maybe(v.number()) }));
const Status = v.object({
  cost: maybe(v.object({ total_api_duration_ms: v.number() })),
  rate_limits: maybe(v.object({ five_hour: Window, seven_day: Window })),
});

export const FIVE_HOUR = { key: 'five_hour', span: 'short', scope: 'all' } as const;
export const WEEKLY = { key: 'weekly', span: 'weekly', scope: 'all' } as const;

/** The windows that all models share, from figures in percent and epoch seconds. */
export function sharedWindows(
  figures: Record<'fiveHour' | 'weekly', [usedPct?: number, resetsAt?: number]>,
  observedAt: number,
): QuotaWindow[] {
  return (
    [
      [FIVE_HOUR, figures.fiveHour],
      [WEEKLY, figures.weekly],
    ] as const
  ).flatMap(([kind, [usedPct, reset]]) =>
    usedPct === undefined
      ? []
      : [{ ...kind, usedPct: Math.min(100, usedPct), resetsAt: reset ? reset * 1000 : null, observedAt }],
  );
}

export function statusWindows(payload: unknown, observedAt: number): QuotaWindow[] {
  const { five_hour, seven_day } = parseAs(Status, payload)?.rate_limits ?? {};
  return sharedWindows(
    {
      fiveHour: [five_hour?.used_percentage, five_hour?.resets_at],
      weekly: [seven_day?.used_percentage, seven_day?.resets_at],
    },
    observedAt,
  );
}

/** Status lines come each second. A longer gap means that they were muted, or hidden by a dialog. */
const GAP_MS = 3000;

/** Tells the status lines that follow a response from those that repeat old figures. */
export function readingTracker() {
  let last: { at: number; apiMs: number; windows: QuotaWindow[] } | undefined;
  let answeredAt = 0;
  return {
    /** The CLI has just started, so it has no old figures. Without this the first status line is only a baseline. */
    started(at: number): void {
      last ??= { at, apiMs: 0, windows: [] };
    },
    answered(at: number): void {
      answeredAt = Math.max(answeredAt, at);
    },
    /** The windows of a status line, or none where no response has come since the one before. */
    read(payload: unknown, at: number): QuotaWindow[] {
      const status = parseAs(Status, payload);
      if (!status) return [];
      const before = last;
      const observedAt = before && at - before.at > GAP_MS ? Math.min(at, Math.max(before.at, answeredAt)) : at;
      const windows = statusWindows(payload, observedAt);
      last = { at, apiMs: status.cost?.total_api_duration_ms ?? 0, windows };
      if (!before) return [];
      const isKnown = ({ key, usedPct, resetsAt }: QuotaWindow) =>
        before.windows.some((old) => old.key === key && old.usedPct === usedPct && old.resetsAt === resetsAt);
      return last.apiMs > before.apiMs || !windows.every(isKnown) ? windows : [];
    },
  };
}
