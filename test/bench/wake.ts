/** From a quota's reset to the first model request after it. */
import { setTimeout as sleep } from 'node:timers/promises';
import { releaseReset, shortenWait } from '@aiq/rehearsal/short-wait';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { openBareCli } from '../support/bare-cli.ts';
import { exhaust, untilState, untilSteps } from '../support/checks.ts';
import { type Benchmark, inTurns } from './benchmark.ts';
import { inWorld } from './in-world.ts';

/** Four turns from the limit. */
const USED = 96;
/** Lets the session settle into its wait, so that the reset comes when it was announced. */
const WAIT_SECONDS = 4;

async function firstRequestAfter(w: World, time: number): Promise<number> {
  const turn = await w.until('request after the reset', () =>
    w.turns().find(({ at, status }) => at >= time && status === 200),
  );
  return turn.at - time;
}

/** An agent that runs out gradually is held at its gate. One whose quota is emptied from elsewhere meets the limit. */
const figure = (provider: Provider, kind: 'held' | 'relaunched') =>
  inWorld(async (w) => {
    const id = `${provider}/a`;
    w.job.steps = Infinity;
    await w.addAccount(id, { used: kind === 'held' ? USED : 0 });
    shortenWait(w, id, WAIT_SECONDS);
    await w.startLong(id);
    if (kind === 'relaunched') {
      await untilSteps(w, 100 - USED);
      exhaust(w, id, WAIT_SECONDS);
    }
    await untilState(w, 'waiting');
    const refused = w.turns().some(({ status }) => status === 429);
    if (refused === (kind === 'held')) throw new Error(`the agent was not ${kind}`);
    return firstRequestAfter(w, releaseReset(w, id));
  });

/** A bare start: the same conversation, ended at the limit, is resumed at the moment of the reset. */
const floor = (provider: Provider) =>
  inWorld(async (w) => {
    const id = `${provider}/a`;
    w.job.steps = Infinity;
    const cli = await openBareCli(w, provider);
    cli.signIn(id, { used: USED });
    shortenWait(w, id, WAIT_SECONDS);
    await cli.start(id);
    await cli.turnEnds();
    await cli.stop();
    const reset = releaseReset(w, id);
    await sleep(reset - Date.now());
    await cli.resume(id);
    return firstRequestAfter(w, reset);
  });

export const wake: Benchmark = async (report, runs = 3) => {
  for (const provider of PROVIDERS) {
    const { held, relaunched, bare } = await inTurns(runs, {
      held: () => figure(provider, 'held'),
      relaunched: () => figure(provider, 'relaunched'),
      bare: () => floor(provider),
    });
    const name = `Reset to first request, ${provider}`;
    report({ name: `${name}, held at its gate`, target: { most: 150 }, figure: held, floor: bare });
    report({ name: `${name}, after a hard limit`, target: { times: 1.1 }, figure: relaunched, floor: bare });
  }
};
