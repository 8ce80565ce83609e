/**
 * Codex's `forbidden` rules, and how it enforces another CLI's. It reads rules only from the user's and the project's
 * folders, which aiq leaves alone, so a hook refuses the commands and tools.
 */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '@aiq/core/sandbox';
import { statOf } from '@aiq/os/files';
import { quote } from 'shlex';
import { parseJson } from '../loose-json.ts';
import type { Prohibition, Prohibitions } from '../prohibitions.ts';
import { configFlag } from './inline-toml.ts';

/** Every command line that a rule's pattern starts, where a word may be a list of choices. */
function prefixesOf(words: unknown): string[] | null {
  if (!Array.isArray(words) || words.length === 0 || words.flat().some((word) => typeof word !== 'string')) return null;
  return words.reduce<string[]>(
    (starts, word) => starts.flatMap((start) => [word].flat().map((next) => `${start}${next} `)),
    [''],
  );
}

/** The file is a program. A rule whose pattern is not spelled out in it is one that aiq cannot carry. */
export function forbiddenIn(text: string, source: string): Prohibition[] {
  const calls = text
    .replace(/^\s*#.*/gm, '')
    .split(/\bprefix_rule\s*\(/)
    .slice(1);
  return calls
    .filter((call) => /\bdecision\s*=\s*["']forbidden["']/.test(call))
    .flatMap((call): Prohibition[] => {
      const list = /\bpattern\s*=\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/.exec(call)?.[1] ?? '';
      const prefixes = prefixesOf(parseJson(list.replace(/'([^'"]*)'/g, '"$1"').replace(/,\s*\]/g, ']')));
      if (!prefixes) return [{ kind: 'other', rule: 'a forbidding prefix_rule', source }];
      return prefixes.map((prefix) => ({ kind: 'command', pattern: `${prefix}*`, rule: prefix.trim(), source }));
    });
}

export const prohibitions: Prohibitions = {
  read: (home, cwd) =>
    [join(home.dir, 'rules'), join(cwd, '.codex/rules')]
      .flatMap((dir) => (statOf(dir)?.isDirectory() ? readdirSync(dir).map((name) => join(dir, name)) : []))
      .filter((path) => path.endsWith('.rules') && statOf(path)?.isFile())
      .flatMap((path) => forbiddenIn(readFileSync(path, 'utf8'), path)),
  // Only a sandbox keeps Codex from a file.
  keeps: ({ kind }, { permission }) => kind !== 'other' && (kind !== 'read' || permission === 'sandbox'),
};

// These are for `grep -E`, on the JSON of a hook's payload.
const BREAK = String.raw`[;&|(){}${'`'}]|\\n`;
const WITHIN_COMMAND = String.raw`([^"\\;&|]|\\[^n])*`;
const WRAPPERS =
  '(([A-Za-z_][A-Za-z0-9_]*=[^ ]*|if|then|else|do|!|time|nice|nohup|env|exec|command|xargs|timeout +[^ ]+) +)*';
const START = String.raw`"command":"(([^"\\]|\\.)*(${BREAK}))?( |\\t)*${WRAPPERS}`;
const END = ` *("|[<>]|${BREAK})`;

const literal = (text: string): string =>
  JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\\^$.|?+(){}[]/g, '\\$&')
    .replace(/ +/g, ' +');

function expressionOf(rule: Prohibition): string[] {
  if (rule.kind === 'server-tool')
    return [`"tool_name":"${rule.pattern.replace(/[^\w*]/g, '.').replaceAll('*', '[^"]*')}"`];
  if (rule.kind !== 'command') return [];
  // `git push *` covers `git push` too.
  const rest = rule.pattern.endsWith(' *') ? `( ${WITHIN_COMMAND})?` : '';
  const words = (rest ? rule.pattern.slice(0, -2) : rule.pattern).split('*').map(literal).join(WITHIN_COMMAND);
  return [`${START}${words}${rest}${END}`];
}

const REFUSAL = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: "A rule in the user's settings forbids this. Do not try to get round it.",
  },
});

/** The hook that refuses what `carried` forbids, if it forbids any command or tool. */
export function forbiddingHooks(carried: Prohibition[] = []) {
  const expressions = carried.flatMap(expressionOf).map((expression) => `-e ${quote(expression)}`);
  const command = `if LC_ALL=C grep -E ${expressions.join(' ')} >/dev/null; then printf '%s\\n' ${quote(REFUSAL)}; fi`;
  return expressions.length > 0
    ? [{ event: 'PreToolUse', matcher: '^(Bash|mcp__.*)$', handler: { type: 'command', command } }]
    : [];
}

export const webFlags = (carried: Prohibition[] = []): string[] =>
  carried.some(({ kind }) => kind === 'web') ? configFlag('web_search', 'disabled') : [];

/** The sandbox, with the files hidden that `carried` forbids to read. */
export function hidingCarried(sandbox: Sandbox, carried: Prohibition[] = []): Sandbox {
  const patterns = carried.flatMap((rule) => (rule.kind === 'read' ? rule.pattern.replace(/\/(\*\*?)?$/, '') : []));
  // Codex 0.177 fails now and then on a rule for a missing path.
  return { ...sandbox, hidden: [...sandbox.hidden, ...patterns.filter((path) => /[*?[]/.test(path) || statOf(path))] };
}
