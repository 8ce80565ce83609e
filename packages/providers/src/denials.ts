/** Finds what a sandbox refused in a tool call's result. It only informs the user, so it may miss some. */

import { hostDenial, readDenial, writeDenial } from '@aiq/core/sandbox';
import type { SignalOf } from '@aiq/core/signal';
import { textAt } from './loose-json.ts';

/** Enough of each end of a result to hold its errors. */
const SEARCHED = 16 * 1024;
/** One command can fail on thousands of files. */
const MOST_PER_CALL = 10;
const MOST_PER_RUN = 100;

const HOST = /deny network-outbound ([\w.-]+):|Network access to \\*"([\w.-]+)\\*" was blocked/g;
const WRITE =
  /['‘]([^'’\n]{1,500})['’]: Read-only file system|(?:^|: )([^:'’\n]{1,500}): Read-only file system|[Rr]ead-only file system[,:] (?:\w+ )?'([^'\n]{1,500})'|^(\/[^\n]{1,500}?) is outside .*blockWritesOutside/gm;
const GUARDED = /(^|\/)\.(git|gitconfig|claude|codex|mcp\.json)(\/|$)/;

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : '';
  return Object.values(value).map(textOf).join('\n');
}

const subjects = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap(
    (match) =>
      match
        .slice(1)
        .find(Boolean)
        ?.replace(/^cannot create (?=\S+$)/, '') ?? [],
  );

/** Gives each denial once. */
export function denialReader(): (tool: string, input: unknown, result: unknown) => SignalOf<'confined'>[] {
  const told = new Set<string>();
  return (tool, input, result) => {
    const whole = textOf(result);
    const text = whole.length > 2 * SEARCHED ? `${whole.slice(0, SEARCHED)}\n${whole.slice(-SEARCHED)}` : whole;
    const file = /^(<tool_use_error>)?File is .*denied by your permission settings/.test(text)
      ? textAt(input, 'file_path')
      : '';
    // A file that the agent reads may quote such errors.
    const said = tool === 'Read' ? '' : text;
    return [
      ...subjects(said, HOST).map(hostDenial),
      ...subjects(said, WRITE).map((path) => writeDenial(path, GUARDED.test(path))),
      ...(file ? [tool === 'Read' ? readDenial(file) : writeDenial(file, GUARDED.test(file))] : []),
    ]
      .slice(0, MOST_PER_CALL)
      .filter(({ about }) => told.size < MOST_PER_RUN && !told.has(about) && told.add(about))
      .map((denial) => ({ type: 'confined', ...denial }));
  };
}
