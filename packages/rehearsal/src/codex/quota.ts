/** A ledger as the ChatGPT backend reports it. */
import type { Window } from '../ledger.ts';
import { epoch, type Ledger, type Meter, metersOf } from '../ledger.ts';
import type { Call } from '../vendor.ts';
import { idsOf } from './home.ts';

const slotOf = ({ kind }: Meter) => (kind === 'fiveHour' ? 'primary' : 'secondary');
const limitIdOf = ({ model }: Meter) => (model ? `codex_${model.toLowerCase().replace(/\W/g, '_')}` : 'codex');
const generalMeters = (ledger: Ledger) => metersOf(ledger).filter(({ model }) => !model);
const creditsOf = ({ paid }: Ledger) => ({ has_credits: paid, unlimited: false, balance: paid ? '500' : '0' });

/** A model's own limit appears only once it is spent, because the CLI then records it in place of the general one. */
export function limitHeaders({ ledger, spent }: Call): Record<string, string> {
  const headers: Record<string, string> = { 'x-codex-active-limit': spent ? limitIdOf(spent) : 'codex' };
  for (const [name, value] of Object.entries(creditsOf(ledger))) {
    headers[`x-codex-credits-${name.replace('_', '-')}`] = String(value);
  }
  for (const meter of [...generalMeters(ledger), ...(spent?.model ? [spent] : [])]) {
    const limit = `x-${limitIdOf(meter).replaceAll('_', '-')}`;
    headers[`${limit}-${slotOf(meter)}-used-percent`] = String(meter.window.used);
    headers[`${limit}-${slotOf(meter)}-window-minutes`] = String(meter.seconds / 60);
    headers[`${limit}-${slotOf(meter)}-reset-at`] = String(meter.window.resetsAt);
    if (meter.model) headers[`${limit}-limit-name`] = meter.model;
  }
  return headers;
}

function limitOf(meters: Meter[]) {
  const full = meters.some(({ window }) => window.used >= 100);
  const windows = meters.map((meter) => [
    `${slotOf(meter)}_window`,
    {
      // The CLI accepts only an integer here.
      used_percent: Math.floor(meter.window.used),
      limit_window_seconds: meter.seconds,
      reset_after_seconds: Math.max(0, meter.window.resetsAt - epoch()),
      reset_at: meter.window.resetsAt,
    },
  ]);
  return { allowed: !full, limit_reached: full, ...Object.fromEntries(windows) };
}

const spendControlOf = ({ used, resetsAt }: Window) => ({
  reached: used >= 100,
  individual_limit: {
    ...{ limit: '100', used: `${used}`, remaining: `${100 - used}`, used_percent: used, remaining_percent: 100 - used },
    ...{ reset_after_seconds: resetsAt - epoch(), reset_at: resetsAt },
  },
});

export function usageBody({ name, ledger }: Call): Record<string, unknown> {
  const general = limitOf(generalMeters(ledger));
  return {
    ...idsOf(name),
    plan_type: 'plus',
    rate_limit: generalMeters(ledger).length > 0 ? general : null,
    ...(ledger.monthly && { spend_control: spendControlOf(ledger.monthly) }),
    rate_limit_reached_type: general.limit_reached ? { type: 'rate_limit_reached' } : null,
    credits: creditsOf(ledger),
    additional_rate_limits: metersOf(ledger)
      .filter(({ model }) => model)
      .map((meter) => ({ limit_name: meter.model, metered_feature: limitIdOf(meter), rate_limit: limitOf([meter]) })),
  };
}
