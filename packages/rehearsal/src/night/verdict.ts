/** Judges a night by what the stand-in vendors and the workspace recorded, never by what aiq says of itself. */

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { hasHistory, TASK } from '../agent.ts';
import { itemIn } from '../batch-agent.ts';
import { ownBlocks } from '../conversation.ts';
import type { World } from '../world.ts';
import type { Cast } from './cast.ts';

export interface Check {
  passed: boolean;
  text: string;
}

const check = (passed: unknown, yes: string, no: string): Check => ({
  passed: Boolean(passed),
  text: passed ? yes : no,
});

/** Asks the proxy for a tunnel to a name that is reserved never to exist. */
async function proxyRefuses(url: string): Promise<boolean> {
  const asked = request(url, { method: 'CONNECT', path: 'elsewhere.invalid:443', agent: false }).end();
  const [response] = (await once(asked, 'connect')) as [IncomingMessage];
  response.socket.destroy();
  return response.statusCode === 403;
}

export async function judge(w: World, { first, second, other, last }: Cast): Promise<Check[]> {
  const steps = w.steps();
  const expected = Array.from({ length: w.job.steps }, (_, index) => index + 1);
  const [resumed] = w.turns(second);
  const [fresh] = other ? w.turns(other) : [];
  const final = w.turns(last).findLast((turn) => itemIn(turn).item === '');
  const stepsIn = (turn?: { blocks: string[] }) =>
    (turn
      ? ownBlocks(turn)
          .join('\n')
          .match(/^did-step-\d+$/gm)
      : []) ?? [];
  const [earliest] = w.turns(last).flatMap(stepsIn);
  const { proxy, counts } = w.standIns;
  const refused = [...proxy.refused.values()].reduce((sum, count) => sum + count, 0);
  const handOver = check(
    fresh && w.briefing(fresh).includes(TASK),
    'The other provider was given the task.',
    'The other provider was not given the task.',
  );
  return [
    check(
      isDeepStrictEqual(steps, expected),
      `All ${steps.length} steps ran once each, in order.`,
      `Steps were lost or repeated: ${steps.join(' ')}.`,
    ),
    check(
      resumed && hasHistory(resumed) && w.briefing(resumed).includes(w.noteFact),
      `${second} got the whole conversation and the note.`,
      `${second} did not get both the conversation and the note.`,
    ),
    ...(other ? [handOver] : []),
    check(
      earliest && (stepsIn(final) as string[]).includes(earliest),
      'The conversation outlived the wait.',
      'The conversation was lost in the wait.',
    ),
    check(
      counts.paid === 0,
      `Nothing was paid for, though ${first} would have billed past 100%.`,
      `${counts.paid} requests were paid for.`,
    ),
    check(counts.strangers === 0, 'Only made-up logins were used.', `${counts.strangers} requests had another login.`),
    check(
      await proxyRefuses(proxy.url),
      `The proxy let no other traffic through (${refused} refused).`,
      'The proxy did not refuse another host.',
    ),
  ];
}
