import { refusal } from '@aiq/core/errors';

type Arity = 'none' | 'one' | 'optional' | 'many';

/** From `claude --help` of 2.1.358, with the flags that it mentions or accepts but does not list. */
const FLAGS: Record<Arity, string> = {
  none: `allow-account-switch allow-dangerously-skip-permissions ax-screen-reader background bare brief chrome continue
    dangerously-skip-permissions desktop disable-slash-commands exclude-dynamic-system-prompt-sections fork-session
    forward-subagent-text help ide include-hook-events include-partial-messages init init-only maintenance no-chrome
    no-session-persistence print replay-user-messages restricted safe-mode strict-mcp-config tmux verbose version`,
  one: `agent agents append-system-prompt append-system-prompt-file autocompact debug-file effort environment
    fallback-model input-format json-schema max-budget-usd max-turns model name output-format permission-mode
    permission-prompt-tool permission-prompts plugin-dir plugin-url remote-control-session-name-prefix session-id
    setting-sources settings system-prompt system-prompt-file system-prompt-snapshot teammate-mode`,
  optional: 'cloud debug from-pr prompt-suggestions remote-control resume teleport worktree',
  many: 'add-dir allowedTools betas disallowedTools file mcp-config tools',
};

const ARITY = new Map<string, string>(
  Object.entries(FLAGS).flatMap(([arity, names]) => names.split(/\s+/).map((name) => [`--${name}`, arity] as const)),
);

const ALIASES = new Map([
  ['-c', '--continue'],
  ['-d', '--debug'],
  ['-h', '--help'],
  ['-n', '--name'],
  ['-p', '--print'],
  ['-r', '--resume'],
  ['-v', '--version'],
  ['-w', '--worktree'],
  ['--bg', '--background'],
  ['--allowed-tools', '--allowedTools'],
  ['--disallowed-tools', '--disallowedTools'],
]);

export interface Flag {
  /** The long name, with its dashes. */
  name: string;
  values: string[];
  /** The flag and its values as arguments. */
  words: string[];
}

const isFlag = (word: string): boolean => word.length > 1 && word.startsWith('-');

/** A word's flag and the value joined to it. What is left of a cluster such as `-cd` goes back on `queue`. */
function split(word: string, queue: string[]): [name: string, joined?: string] {
  if (word.startsWith('--')) {
    const at = word.indexOf('=');
    const name = at < 0 ? word : word.slice(0, at);
    return [ALIASES.get(name) ?? name, at < 0 ? undefined : word.slice(at + 1)];
  }
  const name = ALIASES.get(word.slice(0, 2));
  if (!name || word.length === 2) return [name ?? word];
  if (ARITY.get(name) !== 'none') return [name, word.slice(2)];
  queue.unshift(`-${word.slice(2)}`);
  return [name];
}

function takeValues(name: string, queue: string[]): string[] {
  const arity = ARITY.get(name);
  if (arity === 'none') return [];
  const required = arity === 'one' || arity === 'many';
  if (required && queue.length === 0) throw refusal('bad-flags', `${name} needs a value.`);
  if (arity === 'one') return queue.splice(0, 1);
  const end = queue.findIndex((word, index) => isFlag(word) && !(required && index === 0));
  const free = end < 0 ? queue.length : end;
  const values = queue.splice(0, arity === 'many' ? free : Math.min(free, 1));
  // A prompt taken for a value would be sent again by every successor.
  if (!arity && values.some((value) => /\s/.test(value))) {
    throw refusal('bad-flags', `aiq does not know ${name}. Write ${name}=VALUE, or put -- before the prompt.`);
  }
  return values;
}

/** Groups a command line as the CLI's own parser does. */
export function readFlags(args: string[]): { flags: Flag[]; operands: string[] } {
  const queue = [...args];
  const flags: Flag[] = [];
  const operands: string[] = [];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    if (word === '--') operands.push(...queue.splice(0));
    else if (!isFlag(word)) operands.push(word);
    else {
      const [name, joined] = split(word, queue);
      const values = joined === undefined ? takeValues(name, queue) : [joined];
      flags.push({ name, values, words: joined === undefined ? [name, ...values] : [`${name}=${joined}`] });
    }
  }
  return { flags, operands };
}

/** Of a repeated flag with one value, the CLI heeds the last. */
export const lastValue = (flags: Flag[], name: string): string | undefined =>
  flags.findLast((flag) => flag.name === name)?.values[0];

/** As `readFlags`, but it takes an unknown flag's long value for a prompt, and leaves faults to the CLI. */
export function skimFlags(args: string[]): { flags: Flag[]; operands: string[] } {
  // No argument can hold a NUL, so one can stand for each space meanwhile.
  const mask = (word: string) => word.replace(/\s/g, (space) => `\0${space.charCodeAt(0)}\0`);
  const unmask = (word: string) => word.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));
  const { flags, operands } = readFlags([...args.map(mask), '--']);
  return { flags: flags.map((flag) => ({ ...flag, values: flag.values.map(unmask) })), operands };
}

export const hasFlag = (flags: Flag[], ...names: string[]): boolean => flags.some(({ name }) => names.includes(name));

/** Adds flags where they win over the user's. */
export const withLastFlags = (args: string[], ...added: string[]): string[] =>
  args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, ...added);
