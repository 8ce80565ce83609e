/** The scripted model of a batch: one command for the item, and then its result. */
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from 'shlex';
import type { Exchange } from './stand-ins.ts';
import type { Speech } from './vendor.ts';

export const BATCH_GOAL = 'Port <<{item}>> to streams.';
const GOAL = /Port <<(.*?)>> to streams/s;

export const resultOf = (status: string, summary: string, question = '') => ({
  status,
  summary,
  tests: 'none',
  next_step: 'Go on.',
  question,
});

/** The final answer as each vendor's model gives it. Claude Code takes a structured one through a tool. */
export const answerOn = (account: string, result: object): Speech =>
  account.startsWith('claude/')
    ? { tool: { name: 'StructuredOutput', input: result } }
    : { text: JSON.stringify(result) };

/** The item that a request is about, its latest prompt, and whether the agent has run its command since. */
export function itemIn({ blocks }: Pick<Exchange, 'blocks'>): { item: string; prompt: string; worked: boolean } {
  const at = blocks.findLastIndex((block) => GOAL.test(block));
  const prompt = blocks[at] ?? '';
  return {
    item: GOAL.exec(prompt)?.[1] ?? '',
    prompt,
    worked: blocks.slice(at + 1).some((block) => /^item-step-ran$/m.test(block)),
  };
}

export const itemStep = (command: string): Speech => ({ shell: `${command}; echo item-step-ran` });

/** Each item is a file, to which the agent adds a line. */
export const portsItems =
  (thinkMs = 0) =>
  async (turn: Exchange): Promise<Speech> => {
    const { item, worked } = itemIn(turn);
    await sleep(thinkMs);
    if (worked) return answerOn(turn.account, resultOf('complete', `Port ${item} to streams`));
    return itemStep(`grep -q ported ${quote(item)} || echo ported >> ${quote(item)}`);
  };
