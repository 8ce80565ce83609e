/** Follows a thread and its subagents through their rollouts, which alone hold their quota and their error codes. */
import type { AgentId, Signal } from '@aiq/core/signal';
import { mayAccess, sizeOf } from '@aiq/os/files';
import type { Home } from '../../cli.ts';
import { failureOf } from '../failure.ts';
import { modelSignal } from '../models.ts';
import type { Entry } from '../rollout.ts';
import { quotaReader, readEntries, rolloutOf } from '../rollout.ts';
import type { Call } from './calls.ts';
import { callSignals } from './calls.ts';

/** Only the newest records matter, and this holds them even after a very long tool output. */
const MOST_READ_BYTES = 1 << 20;

interface Thread {
  /** Null is the main agent. */
  agent: AgentId;
  path?: string;
  offset: number;
  readQuota: (entry: Entry) => Signal[];
  calls: boolean;
}

/** Records from before `since` are another run's. `read` gives what is new, and never throws. */
export function followThread(home: Home, id: string, since: number) {
  const threadOf = (agent: AgentId): Thread => ({ agent, offset: 0, readQuota: quotaReader(), calls: false });
  const main = threadOf(null);
  const threads = new Map([[id, main]]);
  const open = new Map<Call['call_id'], Call>();

  function signalsOf(thread: Thread, entry: Entry): Signal[] {
    const { agent } = thread;
    switch (entry.type) {
      case 'task_started':
        return [agent ? { type: 'subagent-start', agent } : { type: 'prompt', text: '', by: 'vendor' }];
      case 'turn_context':
        return [modelSignal(entry.model, agent)];
      case 'call':
        thread.calls = true;
        open.set(entry.call_id, entry);
        return [];
      case 'call_output': {
        const call = open.get(entry.call_id);
        return call && open.delete(entry.call_id) ? callSignals(call, entry.output) : [];
      }
      case 'token_usage_record': {
        const call = thread.calls ? [{ type: 'tool-start', id: '', agent, edits: true } as const] : [];
        thread.calls = false;
        return [{ type: 'request', agent, at: entry.writtenAt }, { type: 'answered' }, ...call];
      }
      case 'item_completed': {
        // A review runs in a thread of its own, which stands for its parent.
        if (entry.thread_id && !threads.has(entry.thread_id)) threads.set(entry.thread_id, threadOf(agent));
        const child = entry.item.agent_thread_id;
        if (!child || threads.has(child)) return [];
        threads.set(child, threadOf(child));
        return [{ type: 'subagent-start', agent: child }];
      }
      case 'task_complete':
        if (agent) return [{ type: 'subagent-end', agent }];
        if (!entry.error) return [{ type: 'turn-end' }];
        return [{ type: 'turn-failed', ...failureOf(entry.error.message, entry.error.codex_error_info) }];
      default:
        return [];
    }
  }

  return {
    isReadable: (): boolean => main.path !== undefined && mayAccess(main.path, 'read'),
    read(at: number): Signal[] {
      const signals: Signal[] = [];
      for (const [threadId, thread] of threads) {
        thread.path ??= rolloutOf(home, threadId);
        const size = thread.path ? sizeOf(thread.path) : 0;
        if (!thread.path || size === thread.offset) continue;
        const entries: Entry[] = [];
        thread.offset = readEntries(thread.path, thread.offset || Math.max(0, size - MOST_READ_BYTES), at, entries);
        for (const entry of entries.filter(({ writtenAt }) => writtenAt >= since))
          signals.push(...thread.readQuota(entry), ...signalsOf(thread, entry));
      }
      return signals;
    },
  };
}
