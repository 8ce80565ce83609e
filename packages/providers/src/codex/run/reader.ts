/** Reads `codex exec`. Its output has neither quota nor error codes, so those come from the thread's rollout. */

import type { Signal } from '@aiq/core/signal';
import * as v from 'valibot';
import type { Home } from '../../cli.ts';
import type { TurnFailed } from '../../failures.ts';
import { failed } from '../../failures.ts';
import type { RunOutput, RunReader } from '../../headless.ts';
import { parseJson } from '../../loose-json.ts';
import { failureOf, refusalIn } from '../failure.ts';
import { followThread } from './threads.ts';

const text = v.nullish(v.string());
const Item = v.object({
  type: v.string(),
  text,
  command: text,
  message: text,
  exit_code: v.nullish(v.number()),
});
const Event = v.variant('type', [
  v.object({ type: v.literal('thread.started'), thread_id: v.string() }),
  v.object({ type: v.picklist(['item.started', 'item.completed']), item: Item }),
  v.object({ type: v.literal('turn.completed') }),
  v.object({ type: v.literal('turn.failed'), error: v.object({ message: v.string() }) }),
  v.object({ type: v.literal('error'), message: v.string() }),
]);

/** Without --json, the progress on stderr names the thread. */
const THREAD = /^session id: ([\da-f-]{36})/;
/** The headings of a command, a message and the final count, in that progress. */
const SIGN_OF_WORK = /^(exec|codex|tokens used)$/m;

function logOf(stage: string, { type, text, command, message, exit_code }: v.InferOutput<typeof Item>) {
  if (stage === 'item.started') return command ? `> ${command}` : undefined;
  if (type === 'command_execution') return exit_code ? `(exit ${exit_code})` : undefined;
  if (type === 'file_change') return '> edits files';
  return (type === 'agent_message' ? text : message) ?? undefined;
}

/** With --ephemeral there is no rollout, and a run that the vendor turns away as it starts has none yet. */
function failureInOutput(message: string | undefined, stderr: string): TurnFailed | undefined {
  const last = message ?? stderr.match(/^error: .*/gim)?.at(-1) ?? '';
  const found = refusalIn(last) ?? (message === undefined ? null : failureOf(message, undefined));
  if (found) return { type: 'turn-failed', ...found };
  const gone = /no rollout found|No saved session|different ChatGPT account/i.test(stderr);
  return gone ? failed('history', 'its conversation cannot be resumed') : undefined;
}

export function createReader(home: Home, confined = false): RunReader {
  const startedAt = Date.now();
  let thread: ReturnType<typeof followThread> | undefined;
  let answer = '';
  let completed = false;
  let message: string | undefined;
  let failure: Signal | undefined;

  function glance(at: number): { signals: Signal[] } {
    const signals = (thread?.read(at) ?? []).filter(({ type }) => confined || type !== 'denied');
    failure = signals.findLast(({ type }) => type === 'turn-failed') ?? failure;
    return { signals };
  }

  return {
    glance,
    tellsQuota: () => thread?.isReadable() ?? false,
    errorLine(text) {
      const id = THREAD.exec(text)?.[1];
      if (id) thread ??= followThread(home, id, startedAt);
    },
    line(raw, at): RunOutput {
      const event = parseJson(raw);
      if (event === undefined) return { log: raw };
      if (!v.is(Event, event)) return {};
      switch (event.type) {
        case 'thread.started':
          thread ??= followThread(home, event.thread_id, startedAt);
          return { signals: [{ type: 'conversation', id: event.thread_id, transcript: '' }] };
        case 'turn.completed':
          completed = true;
          return { signals: [...glance(at).signals, { type: 'turn-end' }] };
        case 'turn.failed':
          message = event.error.message;
          return {};
        case 'error':
          return { log: event.message };
        default: {
          if (event.item.type === 'agent_message') answer = event.item.text ?? answer;
          // A reading is written when a command ends, just before the next request.
          const { signals } = glance(at);
          if (event.item.type !== 'error') signals.push({ type: 'answered' });
          return { signals, log: logOf(event.type, event.item) };
        }
      }
    },
    end({ code, stderr }, at) {
      const { signals } = glance(at);
      // Progress repeats the prompt, which may hold anything, so it decides only where there is no rollout.
      if (!thread?.isReadable() && SIGN_OF_WORK.test(stderr)) signals.push({ type: 'answered' });
      if (completed && !failure) return { signals, answer };
      const other = failure || code === 0 ? undefined : failureInOutput(message, stderr);
      return { signals: other ? [...signals, other] : signals, answer: null };
    },
  };
}
