import { existsSync } from 'node:fs';
import type { QuotaWindow } from '@aiq/core/account';
import type { IntentChange } from '@aiq/core/intent';
import { mergeChanges } from '@aiq/core/intent';
import type { Signal } from '@aiq/core/signal';
import { mayAccess } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import * as v from 'valibot';
import { calledSignal, callWords, questionWords } from '../../calls.ts';
import { denialReader } from '../../denials.ts';
import type { Translator } from '../../provider.ts';
import { failureOf, refusalIn } from '../failure.ts';
import { type Mode, modeChange } from '../mode.ts';
import { DEFAULT_EFFORT, effortChange, modelChange, modelSignal, tierOf } from '../models.ts';
import { windowsOf } from '../quota.ts';
import { type Entry, quotaReader, readEntry, type Settings } from '../rollout.ts';
import { QUESTION, QUESTION_TOOL } from './hooks.ts';
import { watchSubagents } from './subagents.ts';

/** A thread with no transcript, such as the one that writes a title, does not match. */
const Payload = v.object({
  session_id: v.string(),
  transcript_path: v.string(),
  agent_id: v.nullish(v.string(), null),
  prompt: v.optional(v.string()),
  tool_name: v.optional(v.string(), ''),
  tool_use_id: v.optional(v.string()),
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
  kind: v.fallback(v.string(), ''),
  status: v.optional(v.string()),
  model: v.fallback(v.optional(v.string()), undefined),
  error: v.fallback(v.string(), ''),
});
type Payload = v.InferOutput<typeof Payload>;

const CHANGES_NO_FILE =
  /^(update_plan|view_image|web_search|request_user_input|(get|create|update)_goal|collaboration\w+)$/;

/** Codex falls back to this model by itself at a limit, so it is nobody's intent. */
const RESERVE_MODEL = 'gpt-reserve';

/** A header's own fields come before the model's instructions and fit in this. */
const HEADER_FIELDS_BYTES = 4096;

const headerHas = (path: string, field: string): boolean =>
  readRange(path, 0, HEADER_FIELDS_BYTES).toString().split('\n', 1).join().includes(field);

/** Whether `/side` began this rollout. Its hooks look like those of a new conversation. */
const isSideThread = (path: string): boolean => headerHas(path, '"attached_thread":true');

/** The rollout says more about a request's end, so the hook is heard only where the rollout cannot be read. */
function outcomeOfRequest({ transcript_path: path, status, error }: Payload): Signal[] {
  if (mayAccess(path, 'read') || !existsSync(path)) return [];
  const refused = refusalIn(error);
  return refused ? [{ type: 'turn-failed', ...refused }] : status === 'completed' ? [{ type: 'answered' }] : [];
}

export function createTranslator(): Translator {
  const readQuota = quotaReader();
  const denialsOf = denialReader();
  const subagents = watchSubagents();
  const reported = new Map<number, string>();
  let conversation: string | null = null;
  let model = '';
  let reviewer = 'user';
  let spent: QuotaWindow[] = [];

  function intentSignals(settings: Settings, effort?: string | null, sandbox?: string): Signal[] {
    model = settings.model;
    reviewer = settings.approvals_reviewer ?? 'user';
    const profile = settings.active_permission_profile?.id;
    const mode: Mode = { ...(profile ? { profile } : { sandbox }), approval: settings.approval_policy, reviewer };
    // /permissions always names a profile, so settings with neither that nor a sandbox leave the mode as it was.
    const stated: (IntentChange | undefined)[] = [profile || sandbox ? modeChange(mode) : undefined];
    if (model !== RESERVE_MODEL) stated.push(modelChange(model), effortChange(effort ?? DEFAULT_EFFORT));
    const changed: IntentChange[] = [];
    for (const [part, change] of stated.entries()) {
      if (!change || reported.get(part) === JSON.stringify(change)) continue;
      // The first model and effort are the launch's flags or Codex's defaults. Only a change is a choice.
      if (part === 0 || reported.has(part)) changed.push(change);
      reported.set(part, JSON.stringify(change));
    }
    return changed.length > 0 ? [{ type: 'intent', change: mergeChanges(changed) }] : [];
  }

  /** When the windows that refused this turn reset, and whose requests they count. */
  function extentOfLimit(): { resetsAt?: number; scope?: QuotaWindow['scope'] } {
    const resetsAt = Math.max(0, ...spent.map((window) => window.resetsAt ?? 0));
    // A limit outside the tiers that refuses this model is this model's.
    const scope = spent[0]?.scope === 'other' ? (tierOf(model) ?? undefined) : spent[0]?.scope;
    return { ...(resetsAt > 0 && { resetsAt }), ...(scope !== undefined && { scope }) };
  }

  function entrySignals(entry: Entry): Signal[] {
    switch (entry.type) {
      case 'task_started':
        spent = [];
        return [];
      case 'turn_context':
        return intentSignals(entry, entry.effort, entry.sandbox_policy.type);
      case 'thread_settings_applied':
        return intentSignals(entry.thread_settings, entry.thread_settings.reasoning_effort);
      case 'token_usage_record':
        return [
          { type: 'answered' },
          ...(entry.response_id ? [{ type: 'recorded', id: entry.response_id } as const] : []),
        ];
      case 'call_output':
        return denialsOf('', null, entry.output);
      case 'call':
      case 'item_completed':
        return [];
      case 'token_count':
        spent = entry.rate_limits ? windowsOf(entry.rate_limits, 0).filter(({ usedPct }) => usedPct >= 100) : [];
        return entry.info ? [{ type: 'context', tokens: entry.info.last_token_usage.total_tokens }] : [];
      case 'task_complete': {
        if (!entry.error) return [{ type: 'turn-end', lastWords: entry.last_agent_message ?? undefined }];
        const failure = failureOf(entry.error.message, entry.error.codex_error_info);
        return [{ type: 'turn-failed', ...failure, ...(failure.cause === 'limit' && extentOfLimit()) }];
      }
      case 'turn_aborted':
        return entry.reason === 'replaced' ? [] : [{ type: 'interrupted' }];
    }
  }

  function hookSignals(event: string, payload: Payload): Signal[] {
    const { agent_id: agent, prompt, tool_name: tool, tool_use_id: id, tool_input: input } = payload;
    // Codex shows no dialog while a hook runs.
    const ask = { type: 'ask', agent, hidden: true } as const;
    switch (event) {
      case 'UserPromptSubmit':
        return agent || prompt === undefined ? [] : [{ type: 'prompt', text: prompt, by: 'user' }];
      case 'PreModelRequest':
        return [
          ...(agent ? subagents.request(agent, payload.transcript_path) : []),
          ...(payload.model ? [modelSignal(payload.model, agent)] : []),
          // `/compact` at the prompt is no turn of the work.
          { type: 'request', agent, ...(payload.kind.includes('compaction') && { startsNoTurn: true }) },
        ];
      case 'PostModelRequest':
        if (!agent) return outcomeOfRequest(payload);
        return payload.status === 'failed' ? subagents.end(agent, payload.error) : [];
      case QUESTION:
        return [
          {
            ...ask,
            kind: 'question',
            about: 'an answer to its question',
            detail: questionWords(input),
            via: 'PreToolUse',
          },
        ];
      case 'PreToolUse':
        return id && tool !== QUESTION_TOOL
          ? [{ type: 'tool-start', id, agent, edits: !CHANGES_NO_FILE.test(tool) }]
          : [];
      case 'PostToolUse':
        return id
          ? [
              calledSignal(tool, input, payload.tool_response),
              ...denialsOf(tool, input, payload.tool_response),
              { type: 'tool-end', id, agent },
            ]
          : [];
      case 'PermissionRequest':
        if (reviewer !== 'user') return [];
        return [
          {
            ...ask,
            kind: 'permission',
            about: `permission to use ${tool || 'a tool'}`,
            detail: callWords(tool, input),
            via: event,
          },
        ];
      case 'SubagentStart':
        return agent ? subagents.start(agent) : [];
      case 'SubagentStop':
        return agent ? subagents.end(agent) : [];
      default:
        return [];
    }
  }

  return {
    hook(event, raw, at) {
      const { success, output: payload } = v.safeParse(Payload, raw);
      if (!success) return [];
      if (!payload.agent_id && payload.session_id !== conversation && isSideThread(payload.transcript_path)) {
        // A side question is no part of the work, but it costs quota.
        return event === 'PreModelRequest' ? [{ type: 'request', agent: payload.session_id }] : [];
      }
      if (event === 'SessionEnd') {
        // Codex also ends a conversation some time after `/new` left it, which shows only once the next has begun.
        const left = conversation !== null && payload.session_id !== conversation;
        return left || payload.agent_id ? [] : [{ type: 'quit' }];
      }
      const earlier = subagents.catchUp(at);
      const signals = hookSignals(event, payload);
      if (signals.length > 0 && !payload.agent_id && payload.session_id !== conversation) {
        conversation = payload.session_id;
        const transcript = payload.transcript_path;
        const fork = headerHas(transcript, '"forked_from_id":"');
        signals.unshift({ type: 'conversation', id: conversation, transcript, ...(fork && { fork }) });
      }
      return [...earlier, ...signals];
    },
    transcript(record, at) {
      const entry = readEntry(record, at);
      return entry ? [...subagents.catchUp(at), ...readQuota(entry), ...entrySignals(entry)] : [];
    },
  };
}
