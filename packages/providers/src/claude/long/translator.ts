import type { IntentChange } from '@aiq/core/intent';
import { mergeChanges } from '@aiq/core/intent';
import type { Signal } from '@aiq/core/signal';
import { clip } from '@aiq/core/text';
import * as v from 'valibot';
import { calledSignal, callWords, questionWords } from '../../calls.ts';
import { denialReader } from '../../denials.ts';
import type { TurnFailed } from '../../failures.ts';
import { failed } from '../../failures.ts';
import { dig, textAt } from '../../loose-json.ts';
import type { Translator } from '../../provider.ts';
import { effortChange, isNarrower, modeChange, modelChange, modelSignal } from '../intent.ts';
import { maybe, parseAs } from '../json.ts';
import { readingTracker } from '../readings.ts';
import {
  creditsRequired,
  isAdjustment,
  isAnswer,
  isInterruption,
  isVendorPrompt,
  limitOf,
  NEEDS_CREDITS,
  readEntry,
} from '../transcript.ts';
import { DEPARTURE } from './hooks.ts';

const text = maybe(v.string());
const Payload = v.object({
  session_id: v.string(),
  hook_event_name: text,
  transcript_path: text,
  agent_id: text,
  permission_mode: text,
  model: maybe(v.union([v.string(), v.object({ id: v.string() })])),
  effort: maybe(v.object({ level: v.string() })),
  source: text,
  context_tokens: maybe(v.number()),
  prompt: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: v.optional(v.unknown()),
  tool_calls: maybe(v.array(v.looseObject({ tool_name: v.string() }))),
  stop_hook_active: maybe(v.boolean()),
  session_crons: maybe(
    v.array(v.object({ prompt: v.string(), next_fire_at: v.fallback(v.number(), 0), recurring: maybe(v.boolean()) })),
  ),
  background_tasks: maybe(v.array(v.object({ id: v.string(), type: text, status: text }))),
  error: text,
  error_details: text,
  last_assistant_message: text,
  reason: text,
});
type Payload = v.InferOutput<typeof Payload>;
const ModeRecord = v.object({ type: v.literal('permission-mode'), permissionMode: v.string() });

const READ_ONLY_TOOLS = new Set([
  'AskUserQuestion',
  'Glob',
  'Grep',
  'Read',
  'TaskCreate',
  'TaskGet',
  'TaskList',
  'TaskOutput',
  'TaskStop',
  'TaskUpdate',
  'TodoWrite',
  'ToolSearch',
  'WebFetch',
  'WebSearch',
]);

const UNREADABLE_HISTORY =
  /prompt is too long|\b400\b.*(signature|thinking.{0,20}block|redacted_thinking|tool_use.{0,40}tool_result|tool_use_id|tool use concurrency|encrypted_content)/is;

function failureOf(payload: Payload): TurnFailed {
  const { error = 'unknown', error_details = '', last_assistant_message = '' } = payload;
  if (error_details.includes('"credits_required"')) return creditsRequired(modelIn(payload));
  if (error === 'rate_limit') {
    // Any other wording waits for the transcript, which is structured and names a model's own cap.
    return /^You've hit your (5-hour|session|weekly) limit/.test(last_assistant_message)
      ? { ...failed('limit', 'usage limit reached'), scope: 'all' }
      : failed('throttle', 'rate limited');
  }
  if (error === 'authentication_failed' || error === 'oauth_org_not_allowed')
    return failed('signed-out', 'login refused');
  if (error === 'server_error' || error === 'overloaded') return failed('server', 'server or network error');
  if (UNREADABLE_HISTORY.test(`${last_assistant_message} ${error_details}`))
    return failed('history', 'history refused');
  return failed('other', /^\w{1,40}$/.test(error) ? `${error.replaceAll('_', ' ')} error` : 'unknown error');
}

const modelIn = ({ model }: Partial<Payload>): string | undefined => (typeof model === 'object' ? model.id : model);

function askOf({ tool_name: tool = 'a tool', tool_input: input, agent_id }: Payload, departs: boolean): Signal {
  const ask = { type: 'ask', agent: agent_id ?? null, hidden: false, via: 'PermissionRequest' } as const;
  if (departs) {
    const about = tool === 'EnterPlanMode' ? 'plan mode' : 'another worktree';
    return { ...ask, kind: 'departure', about, detail: '', via: 'PreToolUse' };
  }
  if (tool === 'AskUserQuestion')
    return { ...ask, kind: 'question', about: 'an answer to its question', detail: questionWords(input) };
  if (tool === 'ExitPlanMode')
    return { ...ask, kind: 'question', about: 'approval of its plan', detail: clip(textAt(input, 'plan'), 600) };
  return { ...ask, kind: 'permission', about: `permission to use ${tool}`, detail: callWords(tool, input) };
}

/** Only the end of a turn lists these with their times, and a turn may be cut short. */
function scheduledBy(tool: string, input: unknown): Signal[] {
  const prompt =
    /^(CronCreate|ScheduleWakeup)$/.test(tool) && dig(input, 'durable') !== true && textAt(input, 'prompt');
  return prompt ? [{ type: 'scheduled', prompt: clip(prompt, 2000), at: 0 }] : [];
}

function turnEnd({
  background_tasks: tasks,
  session_crons: crons = [],
  last_assistant_message: lastWords,
}: Payload): Signal {
  // Whatever else runs in the background, such as a workflow, is made of agents.
  const agents = tasks?.filter(({ type = '', status }) => status === 'running' && !/shell|monitor/.test(type));
  const wakeUps = crons.map(({ prompt, next_fire_at: at, recurring }) => ({
    prompt: clip(prompt, 2000),
    at,
    recurring,
    // The CLI fills in a placeholder such as <<autonomous-loop>>, and may expand a slash command.
    reworded: /^\s*(<<|\/)/.test(prompt),
  }));
  return {
    type: 'turn-end',
    lastWords,
    ...(agents && { subagents: agents.map(({ id }) => id) }),
    ...(wakeUps.length > 0 && { wakeUps }),
  };
}

export function translator(): Translator {
  const readings = readingTracker();
  const denialsOf = denialReader();
  const seen: { mode?: string; model?: string; effort?: string } = {};
  let startedAt = Number.NEGATIVE_INFINITY;
  /** The agent has asked for plan mode since the last prompt, so that mode is not the user's choice. */
  let plansByItself = false;
  /** The transcript's last refusal. `told` holds until the daemon hears of another request. */
  let limit: { signal: TurnFailed; at: number; told: boolean } | undefined;

  /** The first model and effort are the launch's flags or the CLI's defaults. Only a change is a choice. */
  function intentSignals(payload: Partial<Payload>): Signal[] {
    const mode = payload.permission_mode;
    const model = modelIn(payload);
    const running = model && model !== seen.model ? [modelSignal(model, null)] : [];
    const effort = payload.effort?.level;
    const changes: IntentChange[] = [];
    if (mode && mode !== seen.mode && !(mode === 'plan' && plansByItself)) changes.push(modeChange(mode));
    if (model && seen.model !== undefined && model !== seen.model) changes.push(modelChange(model));
    if (effort && seen.effort !== undefined && effort !== seen.effort) changes.push(effortChange(effort));
    Object.assign(seen, { mode: mode ?? seen.mode, model: model ?? seen.model, effort: effort ?? seen.effort });
    return changes.length > 0 ? [{ type: 'intent', change: mergeChanges(changes) }, ...running] : running;
  }

  function request(agent: string | null, at: number): Signal {
    // A daemon that lags reads a refusal in the transcript before the hook of the request that was refused.
    if (agent === null && limit) limit = limit.at > at ? { ...limit, told: false } : undefined;
    return { type: 'request', agent };
  }

  function answered(at: number): Signal {
    readings.answered(at);
    return { type: 'answered' };
  }

  function start(payload: Payload, at: number): Signal[] {
    const { session_id: id, transcript_path: transcript, source, context_tokens: tokens } = payload;
    if (source !== 'clear' && source !== 'compact') {
      startedAt = at;
      readings.started(at);
    }
    const signals: Signal[] = transcript
      ? [{ type: 'conversation', id, transcript, ...(source === 'fork' && { fork: true }) }]
      : [];
    if (tokens !== undefined || source === 'clear') signals.push({ type: 'context', tokens: tokens ?? 0 });
    return signals;
  }

  function eventSignals(event: string, payload: Payload, at: number): Signal[] {
    const agent = payload.agent_id ?? null;
    switch (event) {
      case 'SessionStart':
        return start(payload, at);
      case 'UserPromptSubmit': {
        const { prompt = '' } = payload;
        if (agent) return [request(agent, at)];
        plansByItself = false;
        return [{ type: 'prompt', text: prompt, by: isVendorPrompt(prompt) ? 'vendor' : 'user' }, request(null, at)];
      }
      case 'PreToolUse': {
        const { tool_use_id: id = '', tool_name = '' } = payload;
        return [answered(at), { type: 'tool-start', id, agent, edits: !READ_ONLY_TOOLS.has(tool_name) }];
      }
      case 'PermissionRequest':
        return [askOf(payload, false)];
      case DEPARTURE:
        plansByItself ||= payload.tool_name === 'EnterPlanMode';
        return [askOf(payload, true)];
      case 'PostToolBatch':
        return [
          ...(payload.tool_calls ?? []).map((call) =>
            calledSignal(call.tool_name, call.tool_input, call.tool_response),
          ),
          ...(payload.tool_calls ?? []).flatMap((call) =>
            denialsOf(call.tool_name, call.tool_input, call.tool_response),
          ),
          ...(payload.tool_calls ?? []).flatMap((call) => scheduledBy(call.tool_name, call.tool_input)),
          { type: 'tool-end', id: null, agent },
          request(agent, at),
        ];
      case 'SubagentStart':
        return agent ? [{ type: 'subagent-start', agent }, request(agent, at)] : [];
      case 'SubagentStop':
        return agent ? [{ type: 'subagent-end', agent }] : [];
      case 'Stop': {
        // A Stop hook that has sent the agent back once may do so again.
        const again = payload.stop_hook_active ? [{ type: 'request', agent, startsNoTurn: true } as const] : [];
        return agent ? [] : [answered(at), turnEnd(payload), ...again];
      }
      case 'StopFailure':
        if (agent) return [{ type: 'subagent-end', agent }];
        if (payload.error === 'rate_limit' && limit) return limit.told ? [] : [limit.signal];
        return [failureOf(payload)];
      case 'SessionEnd':
        return payload.reason === 'prompt_input_exit' ? [{ type: 'quit' }] : [];
      default:
        return [];
    }
  }

  return {
    hook(event, raw, at) {
      const payload = parseAs(Payload, raw);
      if (!payload) return [];
      if (event === 'status') {
        const windows = readings.read(raw, at);
        return [...intentSignals(payload), ...(windows.length > 0 ? [{ type: 'reading', windows } as const] : [])];
      }
      const signals = eventSignals(event === DEPARTURE ? event : (payload.hook_event_name ?? event), payload, at);
      const model = modelIn(payload);
      if (payload.agent_id) return model ? [modelSignal(model, payload.agent_id), ...signals] : signals;
      return signals.length === 0 ? [] : [...intentSignals(payload), ...signals];
    },

    transcript(record, now) {
      const mode = parseAs(ModeRecord, record)?.permissionMode;
      // No hook reports Shift+Tab at an idle prompt. This record does, on exit, but it has no date, so it only narrows.
      if (mode) return seen.mode && isNarrower(mode, seen.mode) ? intentSignals({ permission_mode: mode }) : [];
      const entry = readEntry(record);
      const at = Date.parse(entry?.timestamp ?? '') || now;
      // A fork copies old records, and /resume opens a transcript that is full of them.
      if (!entry || at < startedAt) return [];
      if (isInterruption(entry)) return [{ type: 'interrupted' }];
      if (isAdjustment(entry)) return [{ type: 'adjusted' }];
      if (entry.apiError === NEEDS_CREDITS) return [creditsRequired(seen.model)];
      const spent = limitOf(entry);
      if (spent) {
        limit = { signal: { ...failed('limit', 'usage limit reached'), ...spent }, at, told: true };
        return [limit.signal];
      }
      if (!isAnswer(entry)) return [];
      const tokens = Object.values(entry.message?.usage ?? {}).reduce((sum, count) => sum + count, 0);
      // The CLI asks again for an answer that was cut off, with no hook in between.
      const id = entry.message?.stop_reason === 'max_tokens' ? undefined : entry.message?.id;
      return [
        answered(at),
        ...(id ? [{ type: 'recorded', id } as const] : []),
        ...(tokens > 0 ? [{ type: 'context', tokens } as const] : []),
      ];
    },
  };
}
