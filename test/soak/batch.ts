/** Usage: npm run soak:batch -- [ITEMS] [SEED]     Lands a batch with the real CLIs, killing things at random. Linux only. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BATCH_GOAL, portsItems } from '@aiq/rehearsal/batch-agent';
import { attempt } from '@aiq/rehearsal/files';
import { seeded } from '../simulation/random.ts';
import { createWorld } from '../support/checkout.ts';
import { addTask, commitSources, showTask } from '../support/queue.ts';
import { reportFailure } from './failure.ts';

const [items = 200, seed = 1] = process.argv.slice(2).map(Number);
const random = seeded(seed);
const VICTIMS = { agent: /--output-schema|--json-schema/, git: /^(\S*\/)?git -C /, keep: /^sleep 0\.3/ };

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const w = await createWorld({ keepRequests: 50 });
const kill = (pid: number | undefined) => pid !== undefined && attempt(() => process.kill(pid, 'SIGKILL'), false);

/** Returns whether there was something to hit. */
async function strike(fault: 'daemon' | 'power' | keyof typeof VICTIMS): Promise<boolean> {
  if (fault === 'daemon') kill(Number(readFileSync(join(w.data, 'daemon.pid'), 'utf8')));
  else if (fault === 'power') await w.powerCut();
  else {
    const victim = () => w.processes().find(({ command }) => VICTIMS[fault].test(command));
    return kill((await w.until(fault, victim, 3, 5).catch(() => undefined))?.pid);
  }
  // As the service manager would.
  await w.ok(['daemon', 'start']);
  return true;
}

try {
  const names = commitSources(w, items);
  for (const account of ['claude/a', 'codex/b']) await w.addAccount(account, { cost: 0.01 });
  w.override = portsItems(100);
  const kept = join(w.root, 'kept');
  const id = await addTask(
    w,
    ...[BATCH_GOAL, '--each', 'git ls-files src', '--until', 'grep -q ported "$AIQ_ITEM"', '--jobs', '4', '--yolo'],
    ...['--keep', `sleep 0.3 && git rev-parse HEAD >> ${kept}`],
  );
  const hits: Record<string, number> = {};
  let batch = await showTask(w, id);
  while (batch.state === 'running' || batch.state === 'queued') {
    await sleep(random.int(500, 6000));
    const fault = random.pick(['daemon', 'power', 'agent', 'git', 'git', 'keep']);
    if (await strike(fault)) hits[fault] = (hits[fault] ?? 0) + 1;
    batch = await showTask(w, id);
  }
  assert.equal(
    batch.state,
    'done',
    `${batch.reason} ${JSON.stringify(batch.items?.filter(({ state }) => state === 'parked'))}`,
  );
  const branch = `aiq/${id}`;
  assert.deepEqual(w.git('log', '--format=', '--name-only', `HEAD..${branch}`).trim().split('\n').sort(), names);
  assert.match(w.git('diff', '--shortstat', `HEAD..${branch}`), new RegExp(` ${items} insertions\\(\\+\\)\n`));
  for (const tip of w.git('reflog', '--format=%H', branch).trim().split('\n'))
    assert.ok(readFileSync(kept, 'utf8').includes(tip), `the branch was at ${tip}, on which --keep did not pass`);
  console.log(
    `Passed: ${items} items landed once each, with seed ${seed}, through these kills: ${JSON.stringify(hits)}.`,
  );
} catch (error) {
  await reportFailure(w, seed, error);
} finally {
  await w.close({ keep: process.exitCode === 1 && Boolean(process.env.KEEP) });
}
