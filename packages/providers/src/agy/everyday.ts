import type { Permission } from '@aiq/core/intent';
import type { Everyday, EverydayRequest } from '../everyday.ts';
import { readerOfExit } from '../failures.ts';
import { flagValue, flagValues, hasFlag } from '../flag-values.ts';
import { parseObject, textAt } from '../loose-json.ts';
import { failureOf } from './failure.ts';
import { BYPASS, modelArgs } from './flags.ts';

const PLAIN_COMMANDS = ['help', 'install', 'update', 'changelog', 'plugin', 'models', 'usage'];

/** Headless plan mode approves its own plan, so `read-only` gets the default mode, which asks. */
const MODES: Record<Permission, string[]> = {
  'read-only': [],
  ask: [],
  edits: ['--mode', 'accept-edits'],
  guarded: ['--mode', 'auto', '--sandbox'],
  sandbox: [],
  bypass: [BYPASS],
};

function argsFor({ args, prompt, worker, intent, models }: EverydayRequest): string[] {
  const native = args ?? [];
  const mode = intent.permission && !hasFlag(native, '--mode', BYPASS) ? MODES[intent.permission] : [];
  const flags = [...modelArgs(intent, models, native), ...mode];
  if (args) return [...flags, ...args];
  // `--print` takes the prompt as its value, and only the joined form lets it start with a dash.
  if (worker) return [...flags, '--disable-slash-commands', `--print=${prompt ?? ''}`];
  return prompt === null ? flags : [...flags, `--prompt-interactive=${prompt}`];
}

function errorIn(line: string): string {
  const event = parseObject(line);
  return textAt(event?.result ?? event, 'error');
}

export const everyday: Everyday = {
  workerWords: ['-p', '--print'],

  classify(args) {
    if (PLAIN_COMMANDS.includes(args[0] ?? '') || hasFlag(args, '-h', '--help', '--version')) return { kind: 'plain' };
    const answersOnce = hasFlag(args, '-p', '--print', '--output-format');
    return answersOnce && flagValue(args, '--input-format') !== 'stream-json'
      ? { kind: 'worker', tier: null, replaysStdin: true }
      : { kind: 'interactive', tier: null };
  },

  folders: (args) => flagValues(args, '--add-dir'),

  command: ({ binary, env }, request) => ({ file: binary, args: argsFor(request), env }),

  watch: async (_cli, command) => ({
    command,
    holds: () => false,
    reader: readerOfExit(({ code, stdout = '', stderr }) => {
      const said = [stderr, ...stdout.split('\n').map(errorIn)].join('\n');
      // Nothing that the CLI is documented to print proves that no tool ran.
      return { failure: code === 0 ? undefined : failureOf(code, said, Date.now()), untouched: false };
    }),
  }),
};
