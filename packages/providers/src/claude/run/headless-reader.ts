/** Reads the `stream-json` output of `claude -p`. */

import type { QuotaWindow } from '@aiq/core/account';
import type { Signal } from '@aiq/core/signal';
import * as v from 'valibot';
import { failed } from '../../failures.ts';
import type { HeadlessReader, RunOutput } from '../../headless.ts';
import { parseJson } from '../../loose-json.ts';
import { tierOf } from '../intent.ts';
import { maybe, parseAs } from '../json.ts';
import { FIVE_HOUR, WEEKLY } from '../readings.ts';
import { utterances } from '../transcript.ts';

const text = maybe(v.string());
const number = maybe(v.number());
const Window = maybe(v.object({ utilization: v.number(), resetsAt: number }));
const Limits = v.object({
  status: text,
  resetsAt: number,
  rateLimitType: text,
  overageStatus: text,
  isUsingOverage: maybe(v.boolean()),
  unifiedWindows: maybe(v.object({ five_hour: Window, seven_day: Window })),
});
type Limits = v.InferOutput<typeof Limits>;

const Result = v.object({
  type: v.literal('result'),
  is_error: maybe(v.boolean()),
  result: text,
  structured_output: v.optional(v.unknown()),
  api_error: text,
  api_error_status: number,
  permission_denials: maybe(v.array(v.object({ tool_name: v.string() }))),
});
type Result = v.InferOutput<typeof Result>;

const Line = v.variant('type', [
  v.object({ type: v.literal('system'), subtype: v.string(), session_id: v.string(), model: text, error: text }),
  v.object({ type: v.literal('rate_limit_event'), rate_limit_info: Limits }),
  Result,
]);

function readingOf(limits: Limits, observedAt: number): Signal[] {
  const figures = [
    [FIVE_HOUR, limits.unifiedWindows?.five_hour],
    [WEEKLY, limits.unifiedWindows?.seven_day],
  ] as const;
  const windows = figures.flatMap(([kind, figure]): QuotaWindow[] => {
    if (!figure) return [];
    // A fraction here, and a percentage everywhere else. Rounding undoes the error of the multiplication.
    const usedPct = Math.round(figure.utilization * 10_000) / 100;
    return [{ ...kind, usedPct, resetsAt: figure.resetsAt ? figure.resetsAt * 1000 : null, observedAt }];
  });
  // A model's own cap is not among the figures, and shows only once it is being paid past.
  if (limits.isUsingOverage && windows.every(({ usedPct }) => usedPct < 100)) {
    const type = limits.rateLimitType ?? 'model';
    const key = `weekly:${type.replace(/^seven_day_/, '')}`;
    const resetsAt = limits.resetsAt ? limits.resetsAt * 1000 : null;
    windows.push({ key, span: 'weekly', scope: tierOf(type) ?? 'all', usedPct: 100, resetsAt, observedAt });
  }
  // Only a poll says that an account cannot bill: overage is also `rejected` for passing reasons.
  const bills = limits.isUsingOverage || limits.overageStatus?.startsWith('allowed');
  return windows.length > 0 ? [{ type: 'reading', windows, ...(bills && { canBill: true }) }] : [];
}

function failureOf(result: Result | undefined, limits: Limits | undefined, stderr: string): Signal[] {
  const status = result?.api_error_status ?? 0;
  const rejected = limits?.status === 'rejected' ? limits : undefined;
  if (result?.api_error === 'usage_limit_reached' || (status === 429 && rejected)) {
    const scope = tierOf(rejected?.rateLimitType ?? '') ?? 'all';
    const reset = rejected?.resetsAt ? { resetsAt: rejected.resetsAt * 1000 } : {};
    return [{ ...failed('limit', 'the usage limit was reached'), scope, ...reset }];
  }
  if (status === 401 || /^Not logged in/.test(result?.result ?? ''))
    return [failed('signed-out', 'the login was refused')];
  if (status === 429) return [failed('throttle', 'there were too many requests')];
  if (status >= 500) return [failed('server', `the server answered with HTTP status ${status}`)];
  if (stderr.includes('No conversation found')) return [failed('history', 'its conversation is gone')];
  if (status) return [failed('other', `the server answered with HTTP status ${status}`)];
  return result?.result?.startsWith('API Error') ? [failed('server', 'the server could not be reached')] : [];
}

export function headlessReader(): HeadlessReader {
  let limits: Limits | undefined;
  let result: Result | undefined;
  /** The CLI asks once more for a structured answer, so one that came in words may be the last but one. */
  let lastWords: string[] = [];
  return {
    line(raw, at): RunOutput {
      const record = parseJson(raw);
      if (record === undefined) return { log: raw };
      const line = parseAs(Line, record);
      if (!line) {
        const said = utterances(record).filter(({ by }) => by !== 'user');
        lastWords = [...lastWords, ...said.flatMap(({ by, text }) => (by === 'agent' ? text : []))].slice(-2);
        const lines = said.map(({ by, text }) => (by === 'tool-call' ? `> ${text}` : text));
        return lines.length > 0 ? { log: lines.join('\n') } : {};
      }
      if (line.type === 'rate_limit_event') {
        limits = line.rate_limit_info;
        return { signals: readingOf(limits, at) };
      }
      if (line.type === 'result') {
        result = line;
        const denied = [...new Set(line.permission_denials?.map(({ tool_name }) => tool_name))];
        const notes = [line.is_error && line.result, denied.length > 0 && `Not permitted: ${denied.join(', ')}`];
        return notes.some(Boolean) ? { log: notes.filter(Boolean).join('\n') } : {};
      }
      if (line.subtype === 'api_retry') return { log: `Retrying after: ${line.error ?? 'an error'}` };
      if (line.subtype !== 'init') return {};
      return {
        signals: [
          { type: 'conversation', id: line.session_id, transcript: '' },
          { type: 'intent', change: { tier: tierOf(line.model ?? '') } },
        ],
      };
    },
    end({ stderr }) {
      if (!result || result.is_error) return { answer: null, signals: failureOf(result, limits, stderr) };
      return { answer: result.structured_output ? JSON.stringify(result.structured_output) : lastWords.join('\n') };
    },
  };
}
