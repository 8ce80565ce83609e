/** Fifty sessions meet the limit of one account at the same moment: the time until the last is at work on another. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  FAKE_CLAUDE,
  type FakeLaunch,
  fakeLaunches,
  fakeSessions,
  tellFakes,
  useFakeClaude,
} from '../support/fake-claude.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

const SESSIONS = 50;
/** Lets the daemon finish what it puts off during a start. */
const SETTLE_MS = 2500;

const lastOf = (launches: FakeLaunch[]) => Math.max(...launches.map(({ at }) => at));

const figure = () =>
  inWorld(async (w) => {
    const launches = await fakeSessions(w, SESSIONS);
    await sleep(SETTLE_MS);
    const limitedAt = Date.now();
    tellFakes(launches, 'limit');
    return lastOf(await fakeLaunches(w, 'b', SESSIONS)) - limitedAt;
  });

/** One tmux command replaces every pane's process with the same CLI, without hooks. */
const floor = () =>
  inWorld(async (w) => {
    useFakeClaude(w);
    async function inEachPane(account: string, command: (name: string) => string[]): Promise<number> {
      const cli = ['env', `CLAUDE_CONFIG_DIR=${account}`, FAKE_CLAUDE];
      const commands = Array.from({ length: SESSIONS }, (_, n) => [...command(`s${n}`), ...cli, ';']);
      const began = Date.now();
      await w.run('tmux', ['-f', '/dev/null', '-S', join(w.root, 'bare'), ...commands.flat()]);
      return lastOf(await fakeLaunches(w, account, SESSIONS)) - began;
    }
    await inEachPane('a', (name) => ['new-session', '-d', '-s', name]);
    return inEachPane('b', (name) => ['respawn-pane', '-k', '-t', `=${name}:`]);
  });

export const crowd: Benchmark = async (report, runs = 3) =>
  report({ name: '50 sessions limited at once', target: { most: 5000 }, ...(await inTurns(runs, { figure, floor })) });
