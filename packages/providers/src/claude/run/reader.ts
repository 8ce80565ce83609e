/** Reads the `stream-json` output of `claude -p`. */

import type { AgentId, Signal } from '@aiq/core/signal';
import * as v from 'valibot';
import { calledSignal, callWords } from '../../calls.ts';
import { denialReader } from '../../denials.ts';
import type { TurnFailed } from '../../failures.ts';
import { failed } from '../../failures.ts';
import type { RunOutput, RunReader } from '../../headless.ts';
import { parseJson } from '../../loose-json.ts';
import { modelSignal, tierOf } from '../intent.ts';
import { maybe, parseAs } from '../json.ts';
import { sharedWindows } from '../readings.ts';
import { creditsRequired, NEEDS_CREDITS, utterances } from '../transcript.ts';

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
  permission_denials: maybe(v.array(v.object({ tool_name: v.string(), tool_input: v.optional(v.unknown()) }))),
});
type Result = v.InferOutput<typeof Result>;

const System = v.object({
  type: v.literal('system'),
  subtype: v.string(),
  session_id: v.string(),
  model: text,
  error: text,
  task_id: text,
  task_type: text,
});

/** One block of a response, of the main agent or of the subagent that a tool call started. */
const Block = v.object({
  type: v.literal('assistant'),
  parent_tool_use_id: v.nullish(v.string(), null),
  message: v.object({
    id: v.string(),
    model: text,
    content: v.array(v.object({ type: v.string(), id: text, name: text, input: v.optional(v.unknown()) })),
  }),
});

const Results = v.object({
  type: v.literal('user'),
  message: v.object({ content: v.array(v.looseObject({ tool_use_id: text })) }),
});

/** The CLI ends the run once this tool has taken the answer. */
const ANSWER_TOOL = 'StructuredOutput';

export const NO_LOGIN: TurnFailed = { ...failed('signed-out', 'no login was found'), loginUnread: true };

const Line = v.variant('type', [
  System,
  v.object({ type: v.literal('rate_limit_event'), rate_limit_info: Limits }),
  Result,
]);

function readingOf(limits: Limits, model: string, observedAt: number): Signal[] {
  const { five_hour, seven_day } = limits.unifiedWindows ?? {};
  // A fraction here, and a percentage everywhere else. Rounding undoes the error of the multiplication.
  const pct = (figure: typeof five_hour) => figure && Math.round(figure.utilization * 10_000) / 100;
  const windows = sharedWindows(
    { fiveHour: [pct(five_hour), five_hour?.resetsAt], weekly: [pct(seven_day), seven_day?.resetsAt] },
    observedAt,
  );
  // A model's own cap is not among the figures, and shows only once it is being paid past.
  if (limits.isUsingOverage && windows.every(({ usedPct }) => usedPct < 100)) {
    const type = limits.rateLimitType ?? 'model';
    const key = `weekly:${type.replace(/^seven_day_/, '')}`;
    const resetsAt = limits.resetsAt ? limits.resetsAt * 1000 : null;
    windows.push({
      key,
      span: 'weekly',
      scope: tierOf(type) ?? tierOf(model) ?? 'all',
      usedPct: 100,
      resetsAt,
      observedAt,
    });
  }
  const bills = limits.isUsingOverage || limits.overageStatus?.startsWith('allowed');
  const canBill = bills || (limits.overageStatus === 'rejected' ? 'not-now' : undefined);
  return windows.length > 0 ? [{ type: 'reading', windows, canBill, billed: limits.isUsingOverage }] : [];
}

function systemSignals({
  subtype,
  session_id,
  model,
  task_id: agent,
  task_type,
}: v.InferOutput<typeof System>): Signal[] {
  if (subtype === 'task_started' && agent && task_type !== 'local_bash') return [{ type: 'subagent-start', agent }];
  if (subtype === 'task_notification' && agent) return [{ type: 'subagent-end', agent }];
  if (subtype !== 'init') return [];
  // Each turn starts with one, also a turn that a finished subagent starts.
  return [
    { type: 'conversation', id: session_id, transcript: '' },
    ...(model ? [modelSignal(model, null)] : []),
    { type: 'prompt', text: '', by: 'vendor' },
  ];
}

/** Gives each response one `request`, however many blocks it has, and pairs its calls with their results. */
function responseReader(): (record: unknown, at: number) => Signal[] {
  const denialsOf = denialReader();
  const lastIds = new Map<AgentId, string>();
  const open = new Map<string, { name: string; input: unknown }>();
  return (record, at) => {
    const results = parseAs(Results, record)?.message.content;
    if (results)
      return results.flatMap(({ tool_use_id: id = '', content }) => {
        const call = open.get(id);
        return call && open.delete(id)
          ? [calledSignal(call.name, call.input, content), ...denialsOf(call.name, call.input, content)]
          : [];
      });
    const block = parseAs(Block, record);
    if (!block || block.message.model === '<synthetic>') return [];
    const { parent_tool_use_id: agent, message } = block;
    const signals: Signal[] = agent && message.model ? [modelSignal(message.model, agent)] : [];
    if (lastIds.get(agent) !== message.id) signals.push({ type: 'request', agent, at }, { type: 'answered' });
    lastIds.set(agent, message.id);
    for (const { type, id = '', name = '', input } of message.content) {
      if (type !== 'tool_use' || name === ANSWER_TOOL) continue;
      signals.push({ type: 'tool-start', id, agent, edits: true });
      open.set(id, { name, input });
    }
    return signals;
  };
}

function failureOf(result: Result | undefined, limits: Limits | undefined, model: string, stderr: string): Signal[] {
  if (result?.api_error === NEEDS_CREDITS) return [creditsRequired(model)];
  const status = result?.api_error_status ?? 0;
  const rejected = limits?.status === 'rejected' ? limits : undefined;
  if (result?.api_error === 'usage_limit_reached' || (status === 429 && rejected)) {
    const scope = tierOf(rejected?.rateLimitType ?? '') ?? 'all';
    const reset = rejected?.resetsAt ? { resetsAt: rejected.resetsAt * 1000 } : {};
    return [{ ...failed('limit', 'the usage limit was reached'), scope, ...reset }];
  }
  if (status === 401) return [failed('signed-out', 'the login was refused')];
  if (/^Not logged in/.test(result?.result ?? '')) return [NO_LOGIN];
  if (status === 429) return [failed('throttle', 'there were too many requests')];
  if (status >= 500) return [failed('server', `the server answered with HTTP status ${status}`)];
  if (stderr.includes('No conversation found')) return [failed('history', 'its conversation is gone')];
  if (status) return [failed('other', `the server answered with HTTP status ${status}`)];
  return result?.result?.startsWith('API Error') ? [failed('server', 'the server could not be reached')] : [];
}

export function createReader(): RunReader {
  let limits: Limits | undefined;
  let result: Result | undefined;
  let model = '';
  const readResponse = responseReader();
  /** The CLI asks once more for a structured answer, so one that came in words may be the last but one. */
  let lastWords: string[] = [];
  return {
    tellsQuota: () => true,
    line(raw, at): RunOutput {
      const record = parseJson(raw);
      if (record === undefined) return { log: raw };
      const line = parseAs(Line, record);
      if (!line) {
        const said = utterances(record).filter(({ by }) => by !== 'user');
        lastWords = [...lastWords, ...said.flatMap(({ by, text }) => (by === 'agent' ? text : []))].slice(-2);
        const lines = said.map(({ by, text }) => (by === 'tool-call' ? `> ${text}` : text));
        return { signals: readResponse(record, at), log: lines.join('\n') || undefined };
      }
      if (line.type === 'rate_limit_event') {
        limits = line.rate_limit_info;
        return { signals: readingOf(limits, model, at) };
      }
      if (line.type === 'result') {
        result = line;
        const denied = [...new Set(line.permission_denials?.map((call) => callWords(call.tool_name, call.tool_input)))];
        const notes = [line.is_error && line.result, denied.length > 0 && `Not permitted: ${denied.join('; ')}`];
        return {
          signals: [...denied.map((what) => ({ type: 'denied', what }) as const), { type: 'turn-end' }],
          log: notes.filter(Boolean).join('\n') || undefined,
        };
      }
      if (line.subtype === 'api_retry') return { log: `Retrying after: ${line.error ?? 'an error'}` };
      if (line.subtype === 'init') model = line.model ?? model;
      return { signals: systemSignals(line) };
    },
    end({ stderr }) {
      if (!result || result.is_error) return { answer: null, signals: failureOf(result, limits, model, stderr) };
      return { answer: result.structured_output ? JSON.stringify(result.structured_output) : lastWords.join('\n') };
    },
  };
}
