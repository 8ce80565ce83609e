/** Reads `codex exec --json`. That has neither quota nor error codes, so those come from the thread's rollout. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Signal } from '@aiq/core/signal';
import { sizeOf } from '@aiq/os/files';
import * as v from 'valibot';
import type { Home } from '../../cli.ts';
import type { HeadlessReader, RunOutput } from '../../headless.ts';
import { parseJson } from '../../loose-json.ts';
import { failureOf } from '../failure.ts';
import { tierOf } from '../models.ts';
import type { Entry } from '../rollout.ts';
import { quotaReader, readEntries } from '../rollout.ts';

const text = v.nullish(v.string());
const Item = v.object({ type: v.string(), text, command: text, message: text, exit_code: v.nullish(v.number()) });
const Event = v.variant('type', [
  v.object({ type: v.literal('thread.started'), thread_id: v.string() }),
  v.object({ type: v.picklist(['item.started', 'item.completed']), item: Item }),
  v.object({ type: v.literal('turn.completed') }),
  v.object({ type: v.literal('turn.failed'), error: v.object({ message: v.string() }) }),
  v.object({ type: v.literal('error'), message: v.string() }),
]);

/** Rollouts are filed by year, month and day, and a milestone's is among the newest. */
function findRollout(dir: string, id: string, depth = 3): string | undefined {
  if (!existsSync(dir)) return undefined;
  const names = readdirSync(dir).sort().reverse();
  if (depth === 0) return names.filter((name) => name.endsWith(`${id}.jsonl`)).map((name) => join(dir, name))[0];
  for (const name of names.filter((folder) => /^\d+$/.test(folder))) {
    const found = findRollout(join(dir, name), id, depth - 1);
    if (found) return found;
  }
  return undefined;
}

function logOf(stage: string, { type, text, command, message, exit_code }: v.InferOutput<typeof Item>) {
  if (stage === 'item.started') return command ? `> ${command}` : undefined;
  if (type === 'command_execution') return exit_code ? `(exit ${exit_code})` : undefined;
  if (type === 'file_change') return '> edits files';
  return (type === 'agent_message' ? text : message) ?? undefined;
}

export function headlessReader(home: Home, resumed: string | null): HeadlessReader {
  const sessions = join(home.dir, 'sessions');
  const quotaIn = quotaReader();
  let thread = resumed;
  let rollout = resumed ? findRollout(sessions, resumed) : undefined;
  // Earlier lines hold the figures of earlier runs.
  let offset = rollout ? sizeOf(rollout) : 0;
  const startedAt = Date.now();
  let answer = '';
  let completed = false;
  let failure: { message: string; kind?: unknown } | undefined;

  function follow(at: number): Signal[] {
    rollout ??= thread ? findRollout(sessions, thread) : undefined;
    if (!rollout) return [];
    const entries: Entry[] = [];
    offset = readEntries(rollout, offset, at, entries);
    return entries.flatMap((entry): Signal[] => {
      if (entry.writtenAt < startedAt) return [];
      if (entry.type === 'turn_context') return [{ type: 'intent', change: { tier: tierOf(entry.model) } }];
      if (entry.type === 'task_complete' && entry.error)
        failure = { message: entry.error.message, kind: entry.error.codex_error_info };
      return quotaIn(entry);
    });
  }

  function glance(at: number): { signals: Signal[] } {
    try {
      return { signals: follow(at) };
    } catch {
      // The rollout was moved or cannot be read. Polls still bring the quota.
      return { signals: [] };
    }
  }

  return {
    glance,
    line(raw, at): RunOutput {
      const event = parseJson(raw);
      if (event === undefined) return { log: raw };
      if (!v.is(Event, event)) return {};
      switch (event.type) {
        case 'thread.started':
          if (event.thread_id !== thread) [thread, rollout, offset] = [event.thread_id, undefined, 0];
          return { signals: [{ type: 'conversation', id: event.thread_id, transcript: '' }] };
        case 'turn.completed':
          completed = true;
          return {};
        case 'turn.failed':
          failure ??= event.error;
          return {};
        case 'error':
          return { log: event.message };
        default:
          if (event.item.type === 'agent_message') answer = event.item.text ?? answer;
          // A reading is written when a command ends, just before the next request.
          return { ...glance(at), log: logOf(event.type, event.item) };
      }
    },
    end({ stderr }, at) {
      const { signals } = glance(at);
      if (completed && !failure) return { signals, answer };
      if (failure) signals.push({ type: 'turn-failed', ...failureOf(failure.message, failure.kind) });
      else if (resumed && /no rollout found|No saved session|different ChatGPT account/i.test(stderr))
        signals.push({ type: 'turn-failed', cause: 'history', detail: 'its conversation cannot be resumed' });
      return { signals, answer: null };
    },
  };
}
