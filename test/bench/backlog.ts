/** What a long queue costs the daemon's other work. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '@aiq/api/client';
import type { World } from '@aiq/rehearsal/world';
import { pathsFor } from '@aiq/store/paths';
import { fakeSessions } from '../support/fake-claude.ts';
import type { Benchmark } from './benchmark.ts';
import { inTurns, part } from './benchmark.ts';
import { inWorld } from './in-world.ts';

const TIMED = 200;

/** Half of the waiting tasks share a workspace, and the others have one each. All wait for a spent account's reset. */
async function backlogOf(w: World, count: number) {
  const paths = pathsFor(w.env);
  await fakeSessions(w, 1);
  await w.addAccount('codex/full', { used: 100 });
  const { id } = (await w.session()) ?? { id: '' };
  let added = 0;
  function add() {
    const dir = join(w.root, `task-${added % 2 ? added : 0}`);
    added++;
    mkdirSync(dir, { recursive: true });
    return call(paths, 'queue.add', { goal: 'Wait', dir, tools: ['codex'], env: w.env });
  }
  while (added < count) await add();

  async function timed(work: () => Promise<unknown>): Promise<number> {
    const began = performance.now();
    await work();
    // The daemon answers this only after the pass that the work has set off.
    await call(paths, 'daemon.status', {});
    return performance.now() - began;
  }
  return async () => {
    let task = { id: '' };
    const addMs = await timed(async () => (task = await add()));
    await call(paths, 'queue.cancel', task);
    return { add: addMs, step: await timed(() => call(paths, 'long.attach', { id })) };
  };
}

export const backlog: Benchmark = (report, runs = TIMED) =>
  inWorld((long) =>
    inWorld(async (short) => {
      const samples = await inTurns(runs, { figure: await backlogOf(long, 10_000), floor: await backlogOf(short, 10) });
      const target = { times: 1.2 };
      report({ name: '10,000 waiting tasks against 10: an add', target, ...part(samples, 'add') });
      report({ name: "10,000 waiting tasks against 10: a session's step", target, ...part(samples, 'step') });
    }),
  );
