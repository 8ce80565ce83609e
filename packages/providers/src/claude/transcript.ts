import type { QuotaWindow } from '@aiq/core/account';
import * as v from 'valibot';
import { callWords } from '../calls.ts';
import type { TurnFailed } from '../failures.ts';
import { failed } from '../failures.ts';
import type { Utterance } from '../provider.ts';
import { tierOf } from './intent.ts';
import { maybe, parseAs } from './json.ts';

const text = maybe(v.string());
const flag = maybe(v.boolean());
const tokens = v.fallback(v.number(), 0);
const Origin = maybe(v.object({ kind: v.string() }));
const Content = v.union([
  v.string(),
  v.array(v.object({ type: v.string(), text, name: text, input: maybe(v.record(v.string(), v.unknown())) })),
]);

const Entry = v.object({
  type: v.picklist(['user', 'assistant', 'attachment']),
  timestamp: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin: Origin,
  apiError: text,
  apiErrorParams: maybe(v.object({ limit_model: text })),
  quotaLimits: maybe(v.object({ status: text, resetsAt: maybe(v.number()), rateLimitType: text })),
  attachment: maybe(v.object({ type: v.string(), prompt: maybe(Content), commandMode: text })),
  message: maybe(
    v.object({
      id: text,
      model: text,
      stop_reason: text,
      content: Content,
      usage: maybe(
        v.object({
          input_tokens: tokens,
          output_tokens: tokens,
          cache_creation_input_tokens: tokens,
          cache_read_input_tokens: tokens,
        }),
      ),
    }),
  ),
});
export type Entry = v.InferOutput<typeof Entry>;

/** A record of the main agent's conversation. */
export function readEntry(record: unknown): Entry | undefined {
  const entry = parseAs(Entry, record);
  return entry?.isSidechain ? undefined : entry;
}

const textOf = (content: v.InferOutput<typeof Content> = ''): string =>
  typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n');

/** The CLI writes its errors and fillers as the assistant too. */
export const isAnswer = ({ type, message, isApiErrorMessage }: Entry): boolean =>
  type === 'assistant' && message !== undefined && message.model !== '<synthetic>' && !isApiErrorMessage;

export const isInterruption = ({ type, message, origin }: Entry): boolean =>
  type === 'user' && !origin && /^\[Request interrupted by user( for tool use)?\]$/.test(textOf(message?.content));

/** What /model and /effort print. Only the status line has the new value in the CLI's own spelling. */
export const isAdjustment = ({ type, message }: Entry): boolean =>
  type === 'user' && /^<local-command-stdout>.*\b(model|effort)\b/i.test(textOf(message?.content));

/** Task notifications, wakes, other sessions' messages and the built-in auto-continue. */
export const isVendorPrompt = (prompt: string): boolean =>
  /^\s*(<(task-notification|teammate-message|cross-session-message|channel)[\s>]|Your claude\.ai usage limit has reset\.)/.test(
    prompt,
  );

/** The CLI's name for the vendor's `credits_required`. */
export const NEEDS_CREDITS = 'model_requires_usage_credits';

/** The model is out on this account, whatever its windows hold. */
export const creditsRequired = (model = ''): TurnFailed => ({
  ...failed('limit', 'the vendor wants credits for the model'),
  scope: tierOf(model) ?? 'all',
  needsCredits: true,
});

/** The spent window that a refusal names. A refusal for mere rate names none. */
export function limitOf(entry: Entry): { resetsAt?: number; scope: QuotaWindow['scope'] } | undefined {
  if (!entry.isApiErrorMessage) return undefined;
  if (entry.apiError !== 'usage_limit_reached' && entry.quotaLimits?.status !== 'rejected') return undefined;
  const { resetsAt, rateLimitType = '' } = entry.quotaLimits ?? {};
  const model = entry.apiErrorParams?.limit_model;
  const scope = model ? (tierOf(model) ?? 'other') : (tierOf(rateLimitType) ?? 'all');
  return resetsAt === undefined ? { scope } : { scope, resetsAt: resetsAt * 1000 };
}

function userWords(said: string): Utterance[] {
  if (isVendorPrompt(said) || /^<(local-command|bash-std|system-reminder)/.test(said)) return [];
  const command = /^<command-(name|message)>/.test(said);
  const parts = command
    ? [...said.matchAll(/<command-(?:name|args)>(.*?)<\/command-/gs)].map(([, part]) => part)
    : [said];
  const words = parts.join(' ').trim();
  return words ? [{ by: 'user', text: words }] : [];
}

const ScheduledFire = v.object({ subtype: v.literal('scheduled_task_fire'), prompt: v.string() });

export function utterances(record: unknown): Utterance[] {
  // It follows from a call of the agent's, and must not pass for the user's words.
  const fired = parseAs(ScheduledFire, record);
  if (fired) return [{ by: 'tool-call', text: `Scheduled prompt: ${fired.prompt}` }];
  const entry = readEntry(record);
  if (!entry || entry.isMeta || entry.isCompactSummary || isInterruption(entry)) return [];
  const { attachment, message, origin } = entry;
  // What the user types in mid-turn is recorded as an attachment.
  if (attachment?.type === 'queued_command' && attachment.commandMode === 'prompt') {
    return userWords(textOf(attachment.prompt));
  }
  if (entry.type === 'user') return origin && origin.kind !== 'human' ? [] : userWords(textOf(message?.content));
  if (!message || !isAnswer(entry)) return [];
  if (typeof message.content === 'string') return [{ by: 'agent', text: message.content }];
  return message.content.flatMap(({ type, text, name, input = {} }): Utterance[] => {
    if (type !== 'tool_use') return text ? [{ by: 'agent', text }] : [];
    return [{ by: 'tool-call', text: callWords(name ?? 'a tool', input) }];
  });
}
