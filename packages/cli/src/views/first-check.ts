import type { FirstCheck } from '@aiq/core/job/check';
import { FIRST_CHECK_WORDS } from '@aiq/core/job/check';
import { clip } from '@aiq/core/text';
import { colour, indent, plain } from '../output.ts';

const SHOWN_LINES = 4;

/** How the check stands before the work, for a user who is still there. `fix` changes it. */
export function firstCheckLines(found: FirstCheck | null, fix: string): string[] {
  if (!found) return ['The check has not finished its first run. The agent starts after it.'];
  const sentence = `The check ${FIRST_CHECK_WORDS[found.outcome]}.`;
  if (found.outcome === 'passes') return [colour.yellow(`${sentence} It is done once the agent says so.`)];
  const output = plain(found.output)
    .split('\n')
    .filter((line) => line.trim());
  const fails = found.outcome === 'fails';
  const shown = fails ? output.slice(-SHOWN_LINES) : output.slice(0, SHOWN_LINES);
  return [fails ? sentence : colour.red(`${sentence} ${fix}`), ...shown.map((line) => indent(colour.dim(line)))];
}

export const notIncludedLines = (uncommitted: string[]): string[] =>
  uncommitted.length > 0 ? [`Your uncommitted work is not included: ${plain(clip(uncommitted.join(', '), 300))}`] : [];
