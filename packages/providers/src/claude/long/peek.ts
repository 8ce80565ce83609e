import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { LiveLaunch } from '../../provider.ts';
import { maybe, readJson } from '../json.ts';

const LiveState = v.object({
  pid: maybe(v.number()),
  sessionId: maybe(v.string()),
  startedAt: v.fallback(v.number(), 0),
  status: maybe(v.picklist(['busy', 'idle', 'waiting'])),
});

/** Each running CLI keeps sessions/<pid>.json. Behind a wrapper only the conversation tells which is the launch's. */
export function peek({ cli, pid, conversation }: LiveLaunch): 'busy' | 'idle' | 'waiting' | null {
  const dir = join(cli.home.dir, 'sessions');
  try {
    const states = readdirSync(dir)
      .filter((name) => /^\d+\.json$/.test(name))
      .map((name) => readJson(LiveState, join(dir, name)))
      // A CLI that was killed leaves its file behind.
      .sort((a, b) => b.startedAt - a.startedAt);
    const own = states.find((state) => state.pid === pid) ?? states.find((state) => state.sessionId === conversation);
    return own?.status ?? null;
  } catch {
    // The folder comes with the first start, and a file may be half written.
    return null;
  }
}
