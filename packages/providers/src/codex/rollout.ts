import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Signal } from '@aiq/core/signal';
import { DAY } from '@aiq/core/time';
import { mayAccess } from '@aiq/os/files';
import { readLines } from '@aiq/os/tail';
import * as v from 'valibot';
import type { Home } from '../cli.ts';
import { parseJson } from '../loose-json.ts';
import { creditsOf, type Limit, windowsOf } from './quota.ts';

const text = v.nullish(v.string());
const number = v.nullish(v.pipe(v.number(), v.finite()));

const Slot = v.nullish(
  v.pipe(
    v.object({ used_percent: v.number(), window_minutes: number, resets_at: number }),
    v.transform((slot) => ({
      usedPercent: slot.used_percent,
      windowDurationMins: slot.window_minutes,
      resetsAt: slot.resets_at,
    })),
  ),
);

const RateLimits = v.pipe(
  v.object({
    limit_id: text,
    limit_name: text,
    primary: Slot,
    secondary: Slot,
    credits: v.nullish(v.object({ has_credits: v.boolean(), unlimited: v.boolean() })),
  }),
  v.transform(
    ({ limit_id, limit_name, primary, secondary, credits }): Limit => ({
      limitId: limit_id,
      limitName: limit_name,
      primary,
      secondary,
      credits: credits && { hasCredits: credits.has_credits, unlimited: credits.unlimited },
    }),
  ),
);

const Settings = v.object({
  model: v.string(),
  approval_policy: v.union([v.string(), v.record(v.string(), v.unknown())]),
  approvals_reviewer: text,
  active_permission_profile: v.nullish(v.object({ id: v.string() })),
});
export type Settings = v.InferOutput<typeof Settings>;

const Entry = v.variant('type', [
  v.object({ type: v.literal('task_started') }),
  v.object({
    type: v.literal('turn_context'),
    ...Settings.entries,
    effort: text,
    sandbox_policy: v.object({ type: v.string() }),
  }),
  // What /permissions or /model changed. No turn may follow to say so before the launch ends.
  v.object({
    type: v.literal('thread_settings_applied'),
    thread_settings: v.object({ ...Settings.entries, reasoning_effort: text }),
  }),
  // Written as soon as a response ends. Its token_count waits for the tool calls in that response.
  v.object({ type: v.literal('token_usage_record'), response_id: text }),
  // A tool call, which comes before the record of its response.
  v.object({ type: v.literal('call'), call_id: text, name: text, input: text, arguments: text }),
  v.object({ type: v.literal('call_output'), call_id: text, output: v.unknown() }),
  v.object({
    type: v.literal('item_completed'),
    thread_id: text,
    item: v.object({ type: v.picklist(['SubAgentActivity', 'UserMessage']), agent_thread_id: text }),
  }),
  v.object({
    type: v.literal('token_count'),
    info: v.nullish(v.object({ last_token_usage: v.object({ total_tokens: v.number() }) })),
    rate_limits: v.nullish(RateLimits),
  }),
  v.object({
    type: v.literal('task_complete'),
    last_agent_message: v.nullish(v.string()),
    error: v.nullish(v.object({ message: v.optional(v.string(), ''), codex_error_info: v.optional(v.unknown()) })),
  }),
  v.object({ type: v.literal('turn_aborted'), reason: text }),
]);
export type Entry = v.InferOutput<typeof Entry> & { writtenAt: number };

const Line = v.object({ timestamp: text, type: v.string(), payload: v.record(v.string(), v.unknown()) });

/** A line of a rollout, which is Codex's transcript, if it is one that gives signals. */
export function readEntry(record: unknown, at: number): Entry | null {
  if (!v.is(Line, record)) return null;
  const { type, payload } = record;
  const call =
    type === 'response_item' && /^(?:function|custom_tool|local_shell)_(call(?:_output)?)$/.exec(`${payload.type}`);
  const entry = v.safeParse(Entry, type === 'event_msg' ? payload : { ...payload, type: call ? call[1] : type });
  return entry.success ? { ...entry.output, writtenAt: Date.parse(record.timestamp ?? '') || at } : null;
}

/** Gives the quota in one rollout's lines, dated by the response that it came with and never twice. */
export function quotaReader(): (entry: Entry) => Signal[] {
  let respondedAt: number | null = null;
  let last = '';
  return (entry) => {
    if (entry.type === 'token_usage_record') respondedAt = entry.writtenAt;
    if (entry.type !== 'token_count' || !entry.rate_limits) return [];
    const figures = JSON.stringify(entry.rate_limits);
    if (respondedAt === null && figures === last) return [];
    const windows = windowsOf(entry.rate_limits, respondedAt ?? entry.writtenAt);
    [respondedAt, last] = [null, figures];
    return windows.length > 0 ? [{ type: 'reading', windows, ...creditsOf(entry.rate_limits) }] : [];
  };
}

/** Adds to `entries` those of a rollout from `offset` on, and returns the offset for next time. */
export const readEntries = (path: string, offset: number, at: number, entries: Entry[]): number =>
  readLines(path, offset, (line) => {
    const entry = readEntry(parseJson(line), at);
    if (entry) entries.push(entry);
  });

/** A thread's id starts with the time of its creation. Its rollout's folder is named by that date, in any time zone. */
export function rolloutOf(home: Home, id: string): string | undefined {
  const createdAt = Number.parseInt(id.replace('-', '').slice(0, 12), 16);
  for (const at of Number.isNaN(createdAt) ? [] : [createdAt, createdAt - DAY, createdAt + DAY]) {
    const dir = join(home.dir, 'sessions', ...new Date(at).toISOString().slice(0, -14).split('-'));
    const name = mayAccess(dir, 'read') ? readdirSync(dir).find((file) => file.endsWith(`${id}.jsonl`)) : undefined;
    if (name) return join(dir, name);
  }
  return undefined;
}
