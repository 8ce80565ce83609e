import type { Signal } from '@aiq/core/signal';
import { sizeOf } from '@aiq/os/files';
import { refusalIn } from '../failure.ts';
import { type Entry, quotaReader, readEntries } from '../rollout.ts';

/** Only the newest records matter, and this holds them even after a very long tool output. */
const MAX_READ_BYTES = 1 << 20;

interface Rollout {
  path: string;
  offset: number;
  readQuota: (entry: Entry) => Signal[];
}

function newEntries(rollout: Rollout, at: number): Entry[] {
  const { path, offset } = rollout;
  const entries: Entry[] = [];
  rollout.offset = readEntries(path, Math.max(offset, sizeOf(path) - MAX_READ_BYTES), at, entries);
  return entries;
}

/**
 * Follows the subagents that are at work. The quota that one burns shows only in its own rollout, and so does an end
 * by an error or an interruption, for which Codex runs no SubagentStop.
 */
export function watchSubagents() {
  const working = new Map<string, Rollout | null>();

  function end(agent: string, error = ''): Signal[] {
    const refused = refusalIn(error) !== null;
    working.delete(agent);
    return [{ type: 'subagent-end', agent, ...(refused && { refused }) }];
  }

  function start(agent: string): Signal[] {
    if (working.has(agent)) return [];
    working.set(agent, null);
    return [{ type: 'subagent-start', agent }];
  }

  return {
    start,
    end,
    /** A request also restarts a subagent that was given more work or that retries. */
    request(agent: string, path: string): Signal[] {
      const signals = start(agent);
      // What the file holds by now is inherited history, whose figures may be another account's.
      if (!working.get(agent)) working.set(agent, { path, offset: sizeOf(path), readQuota: quotaReader() });
      return signals;
    },
    catchUp(at: number): Signal[] {
      return [...working].flatMap(([agent, rollout]) => {
        if (!rollout) return [];
        const entries = newEntries(rollout, at);
        const last = entries.findLast(({ type }) => type === 'task_complete' || type === 'turn_aborted');
        const error = last?.type === 'task_complete' ? last.error?.message : undefined;
        return [...entries.flatMap(rollout.readQuota), ...(last ? end(agent, error) : [])];
      });
    },
  };
}
