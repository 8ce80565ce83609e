import type { QuotaWindow } from '@aiq/core/account';
import { monthlyLimit } from '@aiq/core/quota';
import * as v from 'valibot';
import { parseJson } from '../../loose-json.ts';
import type { Probe } from '../../provider.ts';
import { tierOf } from '../intent.ts';
import { maybe, parseAs } from '../json.ts';
import { FIVE_HOUR, WEEKLY } from '../readings.ts';

const Limit = v.object({
  kind: maybe(v.string()),
  percent: maybe(v.number()),
  resets_at: maybe(v.string()),
  scope: maybe(v.object({ model: v.object({ display_name: v.string() }) })),
});

/** When the request fails the CLI answers with null, or with its last figures less the `limits`. */
const Usage = v.object({
  limits: v.array(Limit),
  extra_usage: maybe(v.object({ is_enabled: v.boolean(), utilization: maybe(v.number()) })),
});

const Answer = v.object({
  type: v.literal('control_response'),
  response: v.object({ response: v.object({ rate_limits: Usage }) }),
});

function kindOf({ kind, scope }: v.InferOutput<typeof Limit>): Pick<QuotaWindow, 'key' | 'span' | 'scope'> | undefined {
  if (kind === 'session') return FIVE_HOUR;
  if (kind === 'weekly_all') return WEEKLY;
  if (kind !== 'weekly_scoped' || !scope) return undefined;
  const model = scope.model.display_name.toLowerCase();
  return { key: `weekly:${model}`, span: 'weekly', scope: tierOf(model) ?? 'other' };
}

/** The quota in the output of a get_usage request, unless it is missing or stale. */
export function readUsage(
  stdout: string,
  observedAt: number,
): Pick<Probe, 'readAt' | 'windows' | 'canBill'> | undefined {
  const answer = stdout
    .split('\n')
    .map((line) => parseAs(Answer, parseJson(line)))
    .find(Boolean);
  if (!answer) return undefined;
  const { limits, extra_usage } = answer.response.response.rate_limits;
  const windows = limits.flatMap((limit) => {
    const kind = kindOf(limit);
    if (!kind || limit.percent === undefined) return [];
    return [{ ...kind, usedPct: limit.percent, resetsAt: Date.parse(limit.resets_at ?? '') || null, observedAt }];
  });
  // A window may be listed with no figure. Only a seat that lists none has no plan quota.
  if (windows.length === 0 && limits.some(kindOf)) return undefined;
  const monthly = windows.length === 0 ? monthlyLimit(extra_usage?.utilization, null, observedAt) : [];
  return { readAt: observedAt, windows: [...windows, ...monthly], canBill: extra_usage?.is_enabled };
}
