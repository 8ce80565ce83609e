import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '@aiq/os/files';
import { commandOf } from '@aiq/os/process-identity';
import * as v from 'valibot';
import type { Home } from '../../cli.ts';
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

const statesIn = (home: Home) =>
  readdirSync(join(home.dir, 'sessions'))
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => readJson(LiveState, join(home.dir, 'sessions', name)));

export async function openedBy(homes: Home[], conversation: string): Promise<number | null> {
  const states = homes.flatMap((home) => {
    try {
      return statesIn(home);
    } catch {
      return [];
    }
  });
  const isOpen = ({ pid, sessionId }: (typeof states)[number]) =>
    sessionId === conversation && pid !== undefined && commandOf(pid).includes('claude');
  return states.find(isOpen)?.pid ?? null;
}

/** Each running CLI keeps sessions/<pid>.json. Behind a wrapper the launch's is known by its conversation, or else its folder. */
export function peek({ cli, cwd, pid, startedAt, conversation }: LiveLaunch): 'busy' | 'idle' | 'waiting' | null {
  try {
    const states = statesIn(cli.home)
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
