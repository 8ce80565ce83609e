import { clockWords, MINUTE } from '@aiq/core/time';
import prettyMs from 'pretty-ms';
import { toBrowserClock } from './zone.ts';

export { folderName } from './folders.ts';

export const duration = (ms: number): string =>
  prettyMs(ms < MINUTE ? Math.round(Math.max(0, ms) / 1000) * 1000 : Math.round(ms / MINUTE) * MINUTE, {
    unitCount: 2,
  }).replace(/^0ms$/, '0s');

export const clock = (at: string | number, now: number): string =>
  clockWords(toBrowserClock(new Date(at).getTime()), toBrowserClock(now));

export const shortPath = (path: string, home: string): string =>
  path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;

/** A name at the start, such as aiq or claude/work, keeps its small letter. */
export const sentence = (text: string): string =>
  text.replace(/^(?!aiq\b|\w+\/)./, (first) => first.toUpperCase()).replace(/[^.?!]$/, '$&.');

/** False where the agent's own settings apply. */
export const permissionWords = ({ sandbox, yolo }: { sandbox: boolean; yolo: boolean }): string | false =>
  sandbox ? 'in the sandbox' : yolo && 'not checked';
