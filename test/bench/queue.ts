/** How fast `aiq queue list` is, and how long an agent is away between two milestones. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { NO_INTENT } from '@aiq/core/intent';
import { newTask } from '@aiq/core/task/state';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { openDatabase } from '@aiq/store/database';
import { insertTask } from '@aiq/store/tasks';
import { ROOT } from '../support/checkout.ts';
import { addTask, answerOn, resultOf } from '../support/queue.ts';
import type { Benchmark } from './benchmark.ts';
import { inWorld } from './in-world.ts';

/** The least of a few starts leaves out the cold first one. */
const STARTS = 7;

function timeNode(w: World, args: string[]): number {
  const times = Array.from({ length: STARTS }, () => {
    const began = performance.now();
    execFileSync(process.execPath, args, { env: w.env, cwd: w.workspace });
    return performance.now() - began;
  });
  return Math.min(...times);
}

const list = (finished: number, ...flags: string[]) =>
  inWorld(async (w) => {
    const db = openDatabase(join(w.data, 'aiq.db'));
    const start = { workspace: w.workspace, tools: ['claude'], priority: 0, until: null, intent: NO_INTENT };
    db.transaction(() => {
      for (let n = 0; n < finished; n++) {
        const task = newTask({ ...start, id: n.toString(16).padStart(8, '0'), maxMilestones: 20 }, n);
        insertTask(db, { goal: `Port part ${n}`, task: { ...task, end: { kind: 'done', at: n, reason: 'Done.' } } });
      }
    });
    db.close();
    return timeNode(w, [join(ROOT, 'bin/aiq.cjs'), 'queue', 'list', ...flags]);
  });

/** From the request that ends the first milestone to the one that opens the second. */
const gap = (provider: Provider) =>
  inWorld(async (w) => {
    await w.addAccount(`${provider}/a`);
    w.override = ({ account }) => answerOn(account, resultOf('continue', 'A step.'));
    await addTask(w, 'Go on', '--tool', provider, '--max-milestones', '2');
    const second = await w.until('second milestone', () => w.turns()[1]);
    return second.at - (w.turns()[0]?.at ?? Number.NaN);
  });

const BARE = {
  claude: { home: 'CLAUDE_CONFIG_DIR', line: 'claude -p one && claude -p --continue two' },
  codex: { home: 'CODEX_HOME', line: 'codex exec one && codex exec resume --last two' },
};

/** The same two runs, back to back in a shell. */
const bareGap = (provider: Provider) =>
  inWorld(async (w) => {
    await w.addAccount(`${provider}/a`);
    w.override = () => ({ text: 'A step.' });
    const { home, line } = BARE[provider];
    await w.run('sh', ['-c', line], { env: { [home]: join(w.data, provider, 'a') } });
    const [first, second] = w.turns();
    if (!first || !second) throw new Error(`${provider} did not run twice`);
    return second.at - first.at;
  });

export const queue: Benchmark = {
  runs: 5,
  measures: [
    {
      name: 'queue list',
      figure: () => list(10),
      floor: () => inWorld(async (w) => timeNode(w, ['-e', '0'])),
      target: 2,
    },
    { name: 'queue list, 10,000 against 10', figure: () => list(10_000), floor: () => list(10), target: 1.1 },
    { name: 'the same as JSON', figure: () => list(10_000, '--json'), floor: () => list(10, '--json'), target: 1.1 },
    ...PROVIDERS.map((provider) => ({
      name: `next milestone, ${provider}`,
      figure: () => gap(provider),
      floor: () => bareGap(provider),
      target: 2,
    })),
  ],
};
