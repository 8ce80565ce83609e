import type { State } from '@aiq/core/session/protocol';
import { userHome } from '@aiq/os/env';
// biome-ignore lint/correctness/noUnresolvedImports: Biome cannot read the exports of this CommonJS library.
import { createColors } from 'picocolors';

export const colour = createColors(
  Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

/** Text from an agent, a path or a vendor, with nothing left in it that a terminal would obey. */
export const plain = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

const home = userHome({ HOME: process.env.HOME ?? '' });

export const shortPath = (path: string): string =>
  plain(path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

const STATE_COLOURS: Partial<Record<State, (text: string) => string>> = {
  working: colour.green,
  done: colour.green,
  draining: colour.yellow,
  moving: colour.yellow,
  waiting: colour.yellow,
  'needs-you': colour.red,
};

export const paintState = (state: State): string => STATE_COLOURS[state]?.(state) ?? state;
