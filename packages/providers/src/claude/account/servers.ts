/** The user's MCP servers are in .claude.json beside who is signed in, so each home gets a copy that follows the user's. */

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isUserError } from '@aiq/core/errors';
import { statOf } from '@aiq/os/files';
import type { Home } from '../../cli.ts';
import { isEmptyList, type Parts, partsOf, planMirror } from '../../mirror.ts';
import { statePath } from './login.ts';
import { readState, withLockedState, writeState } from './state.ts';

const USER_SERVERS = 'mcpServers.*';
const CHOICES = ['enabledMcpjsonServers', 'disabledMcpjsonServers', 'enabledMcpServers', 'disabledMcpServers'];
const MIRRORED = [USER_SERVERS, 'projects.*.mcpServers.*', ...CHOICES.map((key) => `projects.*.${key}`)];

/** The ordinary state lies beside `~/.claude`, or in it under CLAUDE_CONFIG_DIR. The user's CLI keeps writing the one in use. */
function ordinaryOf({ shared }: Home): Home | undefined {
  const writtenAt = (home: Home) => statOf(statePath(home))?.mtimeMs ?? 0;
  return [false, ...(basename(shared) === '.claude' ? [true] : [])]
    .map((implicit) => ({ dir: shared, shared, implicit }))
    .filter((home) => writtenAt(home) > 0)
    .sort((a, b) => writtenAt(b) - writtenAt(a))[0];
}

const partsIn = (ordinary: Home): Parts =>
  Object.fromEntries(Object.entries(partsOf(readState(ordinary), MIRRORED)).filter(([, value]) => !isEmptyList(value)));

/** For each home, how both files stood when this process last mirrored them. They can be megabytes long. */
const mirroredAt = new Map<string, string>();

export function mirrorServers(home: Home): void {
  const ordinary = home.dir === home.shared ? undefined : ordinaryOf(home);
  if (!ordinary) return;
  const stamp = [ordinary, home]
    .map((each) => statOf(statePath(each)))
    .map((stats) => `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`)
    .join();
  if (mirroredAt.get(home.dir) === stamp) return;
  try {
    if (planMirror(home, partsOf(readState(home), MIRRORED), partsIn(ordinary))) {
      withLockedState(home, (state) =>
        planMirror(home, partsOf(state, MIRRORED), partsIn(ordinary))?.apply(state, () => writeState(home, state)),
      );
    }
    mirroredAt.set(home.dir, stamp);
  } catch (error) {
    // A malformed file is the CLI's to report, and the servers stay as they were.
    if (!isUserError(error)) throw error;
  }
}

/** The user-scoped servers that the home has and the user's own set-up lacks or defines otherwise. */
export function ownServers(home: Home): string[] {
  const ordinary = ordinaryOf(home);
  const theirs = ordinary ? partsIn(ordinary) : {};
  return Object.entries(partsOf(readState(home), [USER_SERVERS]))
    .filter(([path, server]) => !isDeepStrictEqual(server, theirs[path]))
    .map(([path]) => JSON.parse(path)[1]);
}
