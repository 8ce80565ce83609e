/** What there is to see in a world where something went wrong. Nothing here throws or hangs. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from './files.ts';
import type { World } from './world.ts';

/** aiq answers in well under a second unless it is what hangs. */
const PATIENCE_MS = 5000;

export interface Finding {
  title: string;
  lines: string[];
}

const tail = (text: string, count: number) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .slice(-count);

const patiently = (answer: Promise<string>) =>
  Promise.race([answer.catch(String), sleep(PATIENCE_MS, 'no answer', { ref: false })]);

/** The requests, `aiq long list`, and the last `lines` of the pane and of each log. */
export async function postMortem(w: World, lines: number): Promise<Finding[]> {
  const sessions = w.session().then((session) => {
    if (!session) return 'no session';
    return `${session.state} on ${session.account}${session.reason ? `: ${session.reason}` : ''}`;
  });
  const [list, pane] = await Promise.all([patiently(sessions), patiently(w.pane())]);
  const logs = join(w.data, 'logs');
  const texts: [string, string][] = [
    ['model requests', w.trace()],
    ['aiq long list', list],
    ['the pane', pane],
    ...attempt(() => readdirSync(logs), []).map((name): [string, string] => [
      `logs/${name}`,
      attempt(() => readFileSync(join(logs, name), 'utf8'), ''),
    ]),
  ];
  return texts.map(([title, text]) => ({ title, lines: tail(text, lines) })).filter(({ lines }) => lines.length > 0);
}
