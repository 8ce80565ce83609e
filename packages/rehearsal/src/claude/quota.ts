/** A ledger as Anthropic reports it. */
import { type Ledger, type Meter, metersOf, type Window } from '../ledger.ts';
import type { Call } from '../vendor.ts';

/** The CLI shows a warning from here on. */
const WARNING_PCT = 90;

function claimOf({ kind, model = '' }: Meter): string {
  if (kind !== 'scoped') return kind === 'fiveHour' ? 'five_hour' : 'seven_day';
  // The CLI knows a claim for each of these two models, and one more that it uses for Fable.
  return `seven_day_${/opus|sonnet/.exec(model.toLowerCase())?.[0] ?? 'overage_included'}`;
}

export function limitHeaders({ ledger, spent }: Call): Record<string, string> {
  const status = ({ used }: Window) =>
    spent && used >= 100 ? 'rejected' : used >= WARNING_PCT ? 'allowed_warning' : 'allowed';
  const general = metersOf(ledger).filter(({ kind }) => kind !== 'scoped');
  const tightest = spent ?? general.toSorted((a, b) => b.window.used - a.window.used)[0];
  const fields: Record<string, string | number> = { 'overage-status': ledger.paid ? 'allowed' : 'rejected' };
  if (tightest) {
    fields.status = status(tightest.window);
    fields.reset = tightest.window.resetsAt;
    fields['representative-claim'] = claimOf(tightest);
  }
  if (!ledger.paid) fields['overage-disabled-reason'] = 'org_level_disabled';
  else if (spent) fields['overage-in-use'] = 'true';
  for (const { kind, window } of general) {
    const span = kind === 'fiveHour' ? '5h' : '7d';
    fields[`${span}-status`] = status(window);
    fields[`${span}-utilization`] = window.used / 100;
    fields[`${span}-reset`] = window.resetsAt;
    if (window.used >= WARNING_PCT) fields[`${span}-surpassed-threshold`] = window.used >= 100 ? 1 : WARNING_PCT / 100;
  }
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
  );
}

const LIMIT_KINDS = { fiveHour: 'session', weekly: 'weekly_all', scoped: 'weekly_scoped' };

export function usageBody(ledger: Ledger): Record<string, unknown> {
  const iso = ({ resetsAt }: Window) => new Date(resetsAt * 1000).toISOString();
  const flat = (window: Window | null) => window && { utilization: window.used, resets_at: iso(window) };
  return {
    five_hour: flat(ledger.fiveHour),
    seven_day: flat(ledger.weekly),
    seven_day_opus: null,
    seven_day_sonnet: null,
    extra_usage: ledger.paid
      ? { is_enabled: true, monthly_limit: 5000, used_credits: 0, utilization: ledger.monthly?.used ?? 0 }
      : { is_enabled: false, monthly_limit: null, used_credits: null, utilization: null },
    limits: metersOf(ledger).map(({ kind, model, window }) => ({
      kind: LIMIT_KINDS[kind],
      group: kind === 'fiveHour' ? 'session' : 'weekly',
      percent: window.used,
      severity: 'normal',
      resets_at: iso(window),
      scope: model ? { model: { id: null, display_name: model }, surface: null } : null,
      is_active: false,
    })),
  };
}
