/** Reads the steps of a plan: the unticked boxes of a Markdown file. */

import MarkdownIt from 'markdown-it';

const BULLET = String.raw`(?:[-*+]|\d{1,9}[.)])`;
/** People also write `-[ ]`, `- []`, `• [ ]` and a box with no bullet. A link such as `[x](url)` is no box. */
const LOOSE_BOX = new RegExp(String.raw`^([ \t]*)(?:(${BULLET})|[•–])?[ \t]*\[([ xX\u00a0]?)\](?=\s)`, 'gm');
const OPEN_BOX = new RegExp(String.raw`^[\s>]*${BULLET} +\[ \]\s*`);

const MOST_MARGIN = 16;

function textOf([first = '', ...rest]: string[]): string {
  const indent = /^\s*/.exec(first)?.[0] ?? '';
  const nested = rest.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return [first.replace(OPEN_BOX, ''), ...nested].join('\n').trim();
}

/** Each step has the text that is nested under it. One that stands twice is meant twice. */
export function stepsIn(plan: string): string[] {
  const tidy = plan
    .replace(/\r\n?/g, '\n')
    // Markdown lets a list break into a paragraph only at the number 1.
    .replace(
      LOOSE_BOX,
      (_, indent, bullet = '-', mark) => `${indent}${bullet.replace(/\d+/, '1')} [${mark.trim() || ' '}]`,
    );
  // Markdown takes a list that is indented as a whole for code.
  const margins = tidy.split('\n').flatMap((line) => (OPEN_BOX.test(line) ? line.search(/\S/) : []));
  const margin = new RegExp(`^[ \\t]{0,${margins.reduce((least, each) => Math.min(least, each), MOST_MARGIN)}}`);
  const lines = tidy.split('\n').map((line) => line.replace(margin, ''));
  const steps: string[] = [];
  let taken = 0;
  for (const { type, map } of new MarkdownIt({ html: true }).disable(['inline', 'code']).parse(lines.join('\n'), {})) {
    if (type !== 'list_item_open' || !map || map[0] < taken || !OPEN_BOX.test(lines[map[0]] ?? '')) continue;
    steps.push(textOf(lines.slice(...map)));
    taken = map[1];
  }
  return steps.filter(Boolean);
}
