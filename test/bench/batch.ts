/** How fast a batch gets through its items, against a shell loop, and what an item costs the daemon. */
import { join } from 'node:path';
import { BATCH_GOAL, itemIn, portsItems } from '@aiq/rehearsal/batch-agent';
import type { World } from '@aiq/rehearsal/world';
import { addTask, commitSources } from '../support/queue.ts';
import type { Benchmark } from './benchmark.ts';
import { inWorld } from './in-world.ts';
import { cpuMs, daemonPid, megabytes } from './proc.ts';

const THINK_MS = 2000;
const FEW = 24;
const MANY = 200;
const FREE = { cost: 0.01 };

const LOOP = `for item in $(git ls-files src); do
  claude -p --dangerously-skip-permissions "Port <<$item>> to streams." </dev/null && git commit -qam "Port $item"
done`;

/** Milliseconds an item. */
const loop = () =>
  inWorld(async (w) => {
    commitSources(w, FEW);
    await w.addAccount('claude/a', FREE);
    const ports = portsItems(THINK_MS);
    w.override = async (turn) => {
      const reply = await ports(turn);
      return itemIn(turn).worked ? { text: 'Ported.' } : reply;
    };
    const began = Date.now();
    await w.run('sh', ['-c', LOOP], { env: { CLAUDE_CONFIG_DIR: join(w.data, 'claude/a') } });
    if (Number(w.git('rev-list', '--count', 'HEAD')) !== FEW + 2) throw new Error('the loop lost items');
    return (Date.now() - began) / FEW;
  });

const add = (w: World, each: string, ...flags: string[]) =>
  addTask(w, BATCH_GOAL, '--each', each, '--tool', 'claude', '--yolo', ...flags);

/** Milliseconds an item: from the command to the batch's end, and from the agents' first request to their last. */
const timeBatch = (items: number, jobs: number, keepSeconds: number) =>
  inWorld(async (w) => {
    commitSources(w, items);
    for (const name of 'abc') await w.addAccount(`claude/${name}`, FREE);
    await w.ok(['daemon', 'start']);
    w.override = portsItems(THINK_MS);
    const began = Date.now();
    const id = await add(w, 'git ls-files src', '--jobs', `${jobs}`, '--keep', `sleep ${keepSeconds}`);
    await w.ok(['queue', 'logs', id, '--follow']);
    const [ended, turns] = [Date.now(), w.turns()];
    if (Number(w.git('rev-list', '--count', `HEAD..aiq/${id}`)) !== items) throw new Error('the batch lost items');
    return { whole: (ended - began) / items, agents: ((turns.at(-1)?.at ?? 0) - (turns[0]?.at ?? 0)) / items };
  });

export const batch: Benchmark = async (report) => {
  const floor = [await loop()];
  const against = (name: string, times: number, figure: number) =>
    report({ name, target: { times }, figure: [figure], floor });
  against(`An item of ${FEW}, 8 jobs`, 0.2, (await timeBatch(FEW, 8, 1)).whole);
  against(`An item of ${FEW}, 1 job`, 1.1, (await timeBatch(FEW, 1, 1)).whole);
  const many = await timeBatch(MANY, 8, 1);
  against(`An item of ${MANY}, 8 jobs`, 0.167, many.whole);
  const slow = await timeBatch(MANY, 8, 10);
  report({
    name: `Agents' time for an item of ${MANY}, a 10 s \`--keep\` against 1 s`,
    target: { times: 1.2 },
    figure: [slow.agents],
    floor: [many.agents],
  });
};

const MEASURED_ITEMS = 40;

/** The daemon's own processor time for an item, and its peak memory. */
const costOfItems = (items: number, files: number) =>
  inWorld(async (w) => {
    commitSources(w, files);
    await w.addAccount('claude/a', FREE);
    w.override = portsItems();
    const id = await add(w, `git ls-files src | head -n ${items}`, '--jobs', '2');
    const pid = await daemonPid(w);
    const landed = (count: number) =>
      w.until(`${count} commits`, () => Number(w.git('rev-list', '--count', `HEAD..aiq/${id}`)) >= count, 600, 200);
    await landed(4);
    const before = cpuMs(pid);
    await landed(4 + MEASURED_ITEMS);
    return { ms: (cpuMs(pid) - before) / MEASURED_ITEMS, megabytes: megabytes(pid, 'VmHWM') };
  });

export const batchSize: Benchmark = async (report) => {
  const [large, small] = [await costOfItems(10_000, 100_000), await costOfItems(50, 50)];
  const name = '10,000 items in 100,000 files against 50 in 50';
  report({
    name: `${name}: the daemon's time for an item`,
    target: { times: 1.2 },
    figure: [large.ms],
    floor: [small.ms],
  });
  report({
    name: `${name}: its peak memory`,
    unit: ' MB',
    target: { most: 100 },
    figure: [large.megabytes],
    floor: [small.megabytes],
  });
};
