/** From a quota's reset to the first model request after it. */
import { setTimeout as sleep } from 'node:timers/promises';
import { releaseReset, shortenWait } from '@aiq/rehearsal/short-wait';
import { PROVIDERS, type Provider } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';
import { openBareCli } from '../support/bare-cli.ts';
import { untilState } from '../support/checks.ts';
import type { Benchmark } from './benchmark.ts';
import { inWorld } from './in-world.ts';

/** Four turns from the limit. */
const USED = 96;
/** Lets the session settle into its wait, so that the reset comes when it was announced. */
const WAIT_SECONDS = 5;

async function firstRequestAfter(w: World, time: number): Promise<number> {
  const turn = await w.until('request after the reset', () =>
    w.turns().find(({ at, status }) => at >= time && status === 200),
  );
  return turn.at - time;
}

const figure = (provider: Provider) =>
  inWorld(async (w) => {
    const id = `${provider}/a`;
    w.job.steps = Infinity;
    await w.addAccount(id, { used: USED });
    shortenWait(w, id, WAIT_SECONDS);
    await w.startLong(id);
    await untilState(w, 'waiting');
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

export const wake: Benchmark = {
  runs: 5,
  measures: PROVIDERS.map((provider) => ({
    name: `wake, ${provider}`,
    figure: () => figure(provider),
    floor: () => floor(provider),
    target: 1.1,
  })),
};
