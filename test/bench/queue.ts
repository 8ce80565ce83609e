/** How long an agent is away between two milestones. */
import { join } from 'node:path';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import { addTask, answerOn, resultOf } from '../support/queue.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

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

export const queue: Benchmark = async (report, runs = 3) => {
  for (const provider of PROVIDERS) {
    const samples = await inTurns(runs, { figure: () => gap(provider), floor: () => bareGap(provider) });
    report({ name: `Queue, next milestone, ${provider}`, target: { times: 2 }, ...samples });
  }
};
