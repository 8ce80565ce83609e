import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '@aiq/os/files';
import * as v from 'valibot';
import type { LiveLaunch } from '../../provider.ts';
import { maybe, readJson } from '../json.ts';

const LiveState = v.object({
  pid: maybe(v.number()),
  sessionId: maybe(v.string()),
  cwd: maybe(v.string()),
  startedAt: v.fallback(v.number(), 0),
  // `shell` is idle with a command in the background.
  status: maybe(v.picklist(['busy', 'idle', 'shell', 'waiting'])),
});

/** Each running CLI keeps sessions/<pid>.json. Behind a wrapper the launch's is known by its conversation, or else its folder. */
export function peek({ cli, cwd, pid, startedAt, conversation }: LiveLaunch): 'busy' | 'idle' | 'waiting' | null {
  const dir = join(cli.home.dir, 'sessions');
  try {
    const states = readdirSync(dir)
      .filter((name) => /^\d+\.json$/.test(name))
      .map((name) => readJson(LiveState, join(dir, name)))
      // A CLI that was killed leaves its file behind.
      .filter((state) => state.pid === pid || state.startedAt >= startedAt)
      .sort((a, b) => b.startedAt - a.startedAt);
    const own =
      states.find((state) => state.pid === pid) ??
      states.find((state) => (conversation ? state.sessionId === conversation : state.cwd === realPath(cwd)));
    return own?.status === 'shell' ? 'idle' : (own?.status ?? null);
  } catch {
    // The folder comes with the first start, and a file may be half written.
    return null;
  }
}
