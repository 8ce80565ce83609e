/** The daemon between two polls, when each session has moved once and ended its turn, beside a bare Node server. */
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Session, World } from '@aiq/rehearsal/world';
import { fakeLaunches, fakeSessions, tellFakes } from '../support/fake-claude.ts';
import type { Benchmark } from './benchmark.ts';
import { inWorld } from './in-world.ts';
import { childrenMark, cpuMs, daemonPid, megabytes } from './proc.ts';

/** V8 goes on tidying its heap for about this long after the last work. */
const SETTLE_MS = 20_000;
const WATCH_MS = 30_000;
const LOOK_MS = 250;

async function idleDaemon(w: World, sessions: number): Promise<number> {
  tellFakes(await fakeSessions(w, sessions, { job: false }), 'limit');
  tellFakes(await fakeLaunches(w, 'b', sessions), 'end of turn');
  const allIdle = async () => (await w.json<Session[]>('long', 'list')).every(({ state }) => state === 'idle');
  await w.until('idle sessions', allIdle);
  return daemonPid(w);
}

/** Starts that fall between the same two looks count as one. Zero is exact. */
async function watch(pid: number) {
  const [began, cpuBefore] = [performance.now(), cpuMs(pid)];
  const marks = new Set([childrenMark(pid)]);
  while (performance.now() - began < WATCH_MS) {
    await sleep(LOOK_MS);
    marks.add(childrenMark(pid));
  }
  const cpu = (100 * (cpuMs(pid) - cpuBefore)) / (performance.now() - began);
  return { cpu, memory: megabytes(pid), started: marks.size - 1 };
}

export const idle: Benchmark = (report) =>
  inWorld((one) =>
    inWorld(async (many) => {
      const daemons = { '1 session': await idleDaemon(one, 1), '50 sessions': await idleDaemon(many, 50) };
      const server = "require('node:http').createServer().listen(0, '127.0.0.1')";
      const { pid = 0 } = spawn(process.execPath, ['-e', server], { env: one.env, stdio: 'ignore' });
      await sleep(SETTLE_MS);
      const watches = Object.entries(daemons).map(async ([size, daemon]) => ({ size, ...(await watch(daemon)) }));
      const [floor, ...figures] = await Promise.all([watch(pid), ...watches]);
      for (const figure of figures) {
        const row = (what: string, key: keyof typeof floor, unit: string, most: number) =>
          report({
            name: `Idle daemon, ${figure.size}: ${what}`,
            unit,
            target: { most },
            figure: [figure[key]],
            floor: [floor[key]],
          });
        row('share of a core', 'cpu', '%', 0.1);
        row('memory', 'memory', ' MB', 70);
        row('processes started', 'started', '', 0);
      }
    }),
  );
