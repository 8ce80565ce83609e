/** Dead time of a move: from the predecessor's last model request to the successor's first. */
import { TASK } from '@aiq/rehearsal/agent';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { openBareCli } from '../support/bare-cli.ts';
import { exhaust, untilSteps } from '../support/checks.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

/** About as many as the agent does on an account at 91% before its wrap-up, so that both resume a like history. */
const STEPS = 5;

/** Claude Code starts and exits more slowly with hooks than without. */
const TARGETS: Record<Provider, number> = { claude: 1.25, codex: 1.1 };

type Kind = 'planned' | 'hard limit';

async function deadTime(w: World, to: string): Promise<number> {
  await w.until(`request on ${to}`, () => w.turns(to).length > 0);
  return w.deadTime(to);
}

async function hitLimit(w: World, id: string): Promise<void> {
  await untilSteps(w, STEPS);
  exhaust(w, id);
}

const figure = (provider: Provider, kind: Kind, sandbox = false) =>
  inWorld(async (w) => {
    const [from, to] = [`${provider}/a`, `${provider}/b`];
    w.job.steps = Infinity;
    await w.addAccount(from, { used: kind === 'planned' ? 91 : 0 });
    await w.addAccount(to);
    if (sandbox) await w.ok(['long', provider, '--account', 'a', '--detach', '--sandbox', '--task', TASK]);
    else await w.startLong(from);
    if (kind === 'hard limit') await hitLimit(w, from);
    const time = await deadTime(w, to);
    const last = w.turns(from).at(-1)?.status;
    if (last !== (kind === 'planned' ? 200 : 429)) throw new Error(`the move was not ${kind}`);
    return time;
  });

/** SIGTERM at the end of the turn, wait for the exit, resume on the other home. */
const floor = (provider: Provider, kind: Kind) =>
  inWorld(async (w) => {
    const [from, to] = [`${provider}/a`, `${provider}/b`];
    w.job.steps = kind === 'planned' ? STEPS : Infinity;
    const cli = await openBareCli(w, provider);
    cli.signIn(from);
    cli.signIn(to);
    // `aiq account add` has run the CLI in each home, and a home's first run is slower.
    await cli.warm(to);
    await cli.start(from);
    if (kind === 'hard limit') await hitLimit(w, from);
    await cli.turnEnds();
    await cli.stop();
    await cli.resume(to);
    return deadTime(w, to);
  });

export const move: Benchmark = async (report, runs = 3) => {
  for (const provider of PROVIDERS) {
    for (const kind of ['planned', 'hard limit'] as const) {
      const samples = await inTurns(runs, { figure: () => figure(provider, kind), floor: () => floor(provider, kind) });
      report({ name: `Move, ${provider}, ${kind}`, target: { times: TARGETS[provider] }, ...samples });
    }
    const samples = await inTurns(runs, {
      figure: () => figure(provider, 'planned', true),
      floor: () => figure(provider, 'planned'),
    });
    report({ name: `Move, ${provider}, in the sandbox against without`, target: { times: 1.2 }, ...samples });
  }
};
