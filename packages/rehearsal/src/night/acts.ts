/** The story. Each act changes only the vendors' side, and tells what aiq and the CLIs were seen to do about it. */

import { join } from 'node:path';
import { BATCH_GOAL, portsItems } from '../batch-agent.ts';
import { countOf } from '../conversation.ts';
import { write } from '../files.ts';
import { quotaOf, releaseReset, shortenWait } from '../short-wait.ts';
import { parseAccount, VENDORS } from '../vendors.ts';
import type { World } from '../world.ts';
import type { Cast } from './cast.ts';
import type { Narrator } from './narrator.ts';

/** The hours that a user would wait, cut to what a viewer can watch. */
const WAIT_SECONDS = 6;
/** Enough on an account to show that work goes on there. */
const STEPS_PER_STAY = 2;
/** Covers a launch that dropped its prompt, which aiq repairs after ten seconds, on a busy machine. */
const PATIENCE_SECONDS = 40;
/** Each look at the session starts a process. */
const LOOK_MS = 1000;

export interface Stage {
  w: World;
  cast: Cast;
  narrator: Narrator;
}

export interface Act {
  name: string;
  play(stage: Stage): Promise<void>;
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;
const titleOf = (account: string) => VENDORS[parseAccount(account).provider].title;

/** Waits for `check`, and gives up early when aiq itself has. */
function sight<T>(w: World, what: string, check: () => T | Promise<T>): Promise<NonNullable<T>> {
  let lookedAt = Date.now();
  const look = async () => {
    const value = await check();
    if (value || Date.now() - lookedAt < LOOK_MS) return value;
    const state = (await w.session())?.state ?? 'gone';
    if (['needs-you', 'stopped', 'gone'].includes(state)) throw new Error(`no ${what}: the session is ${state}`);
    lookedAt = Date.now();
    return value;
  };
  return w.until(what, look, PATIENCE_SECONDS);
}

const workOn = (w: World, account: string, since = 0) =>
  sight(w, `work on ${account}`, () => w.turns(account).find(({ at, status }) => at >= since && status === 200));

async function stay(w: World): Promise<void> {
  const goal = w.steps().length + STEPS_PER_STAY;
  await sight(w, 'further step', () => w.steps().length >= goal);
}

const wrapUp: Act = {
  name: 'Quota runs low',
  async play({ w, cast: { first, last }, narrator }) {
    w.job.steps = Infinity;
    shortenWait(w, last, WAIT_SECONDS);
    await w.startLong(first);
    await workOn(w, first);
    narrator.event(`${titleOf(first)} starts a long migration on ${first}. You go to bed.`);
    await sight(w, 'wrap-up', () => w.turns(first).some((turn) => countOf('wrap-up', turn) > 0));
    narrator.event(`With ${quotaOf(w, first).used}% used, aiq asks the agent, in mid-turn, to wrap up.`);
    await sight(w, 'note', () => w.turns().some(({ blocks }) => blocks.some((block) => block.includes(w.noteFact))));
    narrator.event('The agent writes a note for its successor and ends its turn.');
  },
};

const secondAccount: Act = {
  name: 'A second account takes over',
  async play({ w, cast: { first, second, other }, narrator }) {
    await workOn(w, second);
    narrator.event(`${seconds(w.deadTime(second))} after its last word, the work goes on with ${second}.`);
    if (!other) {
      // Otherwise aiq would rightly use what is left there instead of waiting.
      await w.ok(['account', 'disable', first]);
      narrator.event(`The rest of ${first} is set aside with \`aiq account disable\`.`);
    }
  },
};

const otherProvider = (other: string): Act => ({
  name: 'The other provider takes over',
  async play({ w, cast: { second }, narrator }) {
    await stay(w);
    quotaOf(w, second).used = 100;
    narrator.event(`${second} is used up from elsewhere, with no time for a note.`);
    await workOn(w, other);
    narrator.event(`${seconds(w.deadTime(other))} after the last request, ${titleOf(other)} carries on with ${other}.`);
  },
});

const wake: Act = {
  name: 'A wait, and a wake',
  async play({ w, cast: { last }, narrator }) {
    const quota = quotaOf(w, last);
    const isCheckpointed = () => w.turns(last).some((turn) => countOf('checkpoint', turn) > 0);
    await sight(w, `end of the quota on ${last}`, () => isCheckpointed() || quota.used >= 100);
    if (isCheckpointed()) narrator.event('No other account has room. aiq asks for a note, and work goes on.');
    await sight(w, 'wait', async () => quota.used >= 100 && (await w.session())?.state === 'waiting');
    const resetAt = releaseReset(w, last);
    narrator.event(`${last} is spent. aiq waits: hours in life, seconds here.`);
    const { at } = await workOn(w, last, resetAt);
    narrator.event(`The quota resets. ${seconds(at - resetAt)} later the agent is at work again.`);
  },
};

const pause: Act = {
  name: 'The agent stops early',
  async play({ w, narrator }) {
    await stay(w);
    const pausedAt = await new Promise<number>((resolve) => {
      w.override = () => {
        w.override = () => undefined;
        resolve(Date.now());
        return { text: 'That is a good part of it. Shall I go on?' };
      };
    });
    narrator.event('With work left, the agent ends its turn and asks "Shall I go on?".');
    await stay(w);
    const next = w.turns().find(({ at }) => at > pausedAt)?.at ?? pausedAt;
    narrator.event(`${seconds(next - pausedAt)} later aiq asks for its status, reads "continue", and sends it on.`);
    w.job.steps = w.steps().length + 1;
    await w.until('end of the job', async () => w.finished && (await w.session())?.state === 'done', PATIENCE_SECONDS);
    narrator.event('The agent says "complete", and the job is done. Good morning.');
  },
};

const BATCH_ITEMS = ['users', 'orders', 'invoices', 'audit'].map((name) => `importers/${name}.js`);

const batch: Act = {
  name: 'A batch, several files at once',
  async play({ w, cast, narrator }) {
    await w.ok(['long', 'stop', '.']);
    for (const item of BATCH_ITEMS) write(join(w.workspace, item), 'old\n');
    w.git('add', '.');
    w.git('commit', '-qm', 'Add the importers');
    const before = w.turns().length;
    w.override = portsItems(300);
    const { id, branch } = await w.json<{ id: string; branch: string }>(
      ...['queue', 'add', BATCH_GOAL, '--each', 'git ls-files importers', '--until', 'grep -q ported "$AIQ_ITEM"'],
      ...['--keep', 'test -e README.md', '--jobs', `${BATCH_ITEMS.length}`, '--yolo'],
    );
    narrator.event(`${BATCH_ITEMS.length} files go to agents of their own, each in a worktree.`);
    const state = async () => (await w.json<{ state: string }>('queue', 'show', id)).state;
    await w.until('end of the batch', async () => (await state()) === 'done', PATIENCE_SECONDS, LOOK_MS / 2);
    const landed = w.git('log', '--format=', '--name-only', `HEAD..${branch}`).trim().split('\n').sort();
    if (`${landed}` !== `${BATCH_ITEMS.toSorted()}`) throw new Error(`the branch has commits for ${landed.join(', ')}`);
    const used = cast.accounts.filter((account) =>
      w
        .turns()
        .slice(before)
        .some((turn) => turn.account === account.id),
    );
    narrator.event(`Each is one commit on a new branch, made on ${used.map((account) => account.id).join(' and ')}.`);
  },
};

export const actsFor = ({ other }: Cast): Act[] => [
  wrapUp,
  secondAccount,
  ...(other ? [otherProvider(other)] : []),
  wake,
  pause,
  batch,
];
