/** What the screens share: their width, wrapped text, and times in words. */
import { clockWords, MINUTE, SECOND } from '@aiq/core/time';
import prettyMs from 'pretty-ms';
import { plain } from '../output.ts';

/** A pipe has no width, and its reader wants each sentence on one line. */
export const screenWidth = (): number => (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY;

/** Longer lines of prose are hard to follow. */
const PROSE_WIDTH = 110;

const proseWidth = (width: number): number => (Number.isFinite(width) ? Math.min(width, PROSE_WIDTH) : width);

/** Puts `pieces` on as few lines as fit. A piece is never broken. */
export function flow(pieces: string[], width: number, gap = ' '): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + gap.length + piece.length <= width) lines[lines.length - 1] += gap + piece;
    else lines.push(piece);
  }
  return lines;
}

/** Uncoloured text, made safe and broken between words. A command in backticks stays whole, so that it can be copied. */
export const wrap = (text: string, width: number): string[] =>
  plain(text)
    .split('\n')
    .flatMap((line) => flow(line.match(/(?:`[^`]{1,200}`|\S)+/g) ?? [''], proseWidth(width)));

/** `lines` behind `lead`, which is `leadWidth` columns wide and stands before the first of them only. */
export const hang = (lead: string, lines: string[], leadWidth = lead.length): string[] =>
  lines.map((line, index) => (index === 0 ? lead : ' '.repeat(leadWidth)) + line);

export const sentence = (phrase: string): string => `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;

/** Such as `40s`, `12m` and `2h 5m`. */
export function duration(ms: number): string {
  if (ms < SECOND) return '0s';
  const unit = ms < MINUTE ? SECOND : MINUTE;
  return prettyMs(Math.round(ms / unit) * unit, { unitCount: 2 });
}

export const clock = (iso: string, now: number): string => clockWords(Date.parse(iso), now);

/** The blocks with an empty line between them. */
export const spaced = (blocks: string[][]): string[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));
