import { existsSync, readFileSync } from 'node:fs';
import { changeIntent, NO_INTENT } from '@aiq/core/intent';
import type { Everyday, EverydayRequest, Invocation } from '../../everyday.ts';
import { type Flag, lastValue, readFlags } from '../flags.ts';
import { intentFlags, tierOf } from '../intent.ts';

/** The subcommands that send no code to a model. */
const PLAIN = new Set(
  `accept-program auth auto-mode doctor gateway import install mcp plugin plugins purge setup-token update
  upgrade`.split(/\s+/),
);

/** Names a file to which the CLI appends an event for its first answer and for each failed request. */
const DIAGNOSTICS = 'CLAUDE_CODE_DIAGNOSTICS_FILE';
const DIAGNOSTICS_SUFFIX = '.aiq-diagnostics';

/** As `readFlags`, but it takes an unknown flag's long value for a prompt, and leaves faults to the CLI. */
function skim(args: string[]): { flags: Flag[]; operands: string[] } {
  // No argument can hold a NUL, so one can stand for each space meanwhile.
  const mask = (word: string) => word.replace(/\s/g, (space) => `\0${space.charCodeAt(0)}\0`);
  const unmask = (word: string) => word.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));
  const { flags, operands } = readFlags([...args.map(mask), '--']);
  return { flags: flags.map((flag) => ({ ...flag, values: flag.values.map(unmask) })), operands };
}

const has = (flags: Flag[], ...names: string[]): boolean => flags.some(({ name }) => names.includes(name));

function classify(args: string[]): Invocation {
  const { flags, operands } = skim(args);
  if (PLAIN.has(args[0] ?? '') || has(flags, '--help', '--version')) return { kind: 'plain' };
  const tier = tierOf(lastValue(flags, '--model') ?? '');
  if (!has(flags, '--print')) return PLAIN.has(operands[0] ?? '') ? { kind: 'plain' } : { kind: 'interactive', tier };
  return { kind: 'worker', tier, replaysStdin: lastValue(flags, '--input-format') !== 'stream-json' };
}

function nativeArgs(args: string[], { intent, models, again }: EverydayRequest): string[] {
  const { flags } = skim(args);
  const open = changeIntent(NO_INTENT, 'claude', {
    tier: has(flags, '--model') ? null : intent.tier,
    effort: has(flags, '--effort') ? null : intent.effort,
  });
  // The refused try has begun that conversation, and the CLI will not begin it twice.
  const resumes = again && !has(flags, '--resume', '--continue', '--no-session-persistence');
  const own = resumes ? args.map((word) => word.replace(/^--session-id(?==|$)/, '--resume')) : args;
  return [...intentFlags(open, models), ...own];
}

function autoArgs({ prompt, worker, intent, models }: EverydayRequest): string[] {
  // Without --print, a subcommand's name runs it, even after `--`.
  const literal = prompt !== null && !worker && /^[a-z-]+$/.test(prompt) ? `${prompt} ` : prompt;
  return [...intentFlags(intent, models), ...(worker ? ['-p'] : []), ...(literal === null ? [] : ['--', literal])];
}

export const claudeEveryday: Everyday = {
  workerWords: ['-p', '--print'],
  classify,
  folders: (args) => skim(args).flags.flatMap(({ name, values }) => (name === '--add-dir' ? values : [])),
  command({ binary, env: inherited }, request) {
    const env = { ...inherited };
    if (env[DIAGNOSTICS]?.endsWith(DIAGNOSTICS_SUFFIX)) delete env[DIAGNOSTICS];
    return { file: binary, env, args: request.args ? nativeArgs(request.args, request) : autoArgs(request) };
  },
  watch({ home }, { args }, { cwd, scratch }) {
    const since = Date.now();
    const file = scratch + DIAGNOSTICS_SUFFIX;
    const diagnostics = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
    const unanswered = (events: string) => events !== '' && !events.includes('"event":"cli_api_route_observed"');
    const dialogue = lastValue(skim(args).flags, '--input-format') === 'stream-json';
    return {
      env: { [DIAGNOSTICS]: file },
      holds: () => !dialogue && unanswered(diagnostics()),
      async outcome(exit) {
        if (exit.code === 0 && !exit.stdout.includes('"rate_limit_event"')) return { untouched: false };
        const { outcomeOf } = await import('./everyday-outcome.ts');
        const events = diagnostics();
        return outcomeOf({ ...exit, events, unanswered: unanswered(events), home, cwd, since });
      },
    };
  },
  meter: async (_cli, { args }) => (await import('./everyday-meter.ts')).meterOf(args, skim(args).flags),
  async carryTrust(home, siblings, cwd) {
    const [{ carryConsent }, { projectAt }] = await Promise.all([
      import('../account/consent.ts'),
      import('../project.ts'),
    ]);
    await carryConsent(home, siblings, projectAt(cwd));
  },
  async billingFault({ home }, args, cwd) {
    const [{ billingFault }, { readLayers }, { projectAt }] = await Promise.all([
      import('../account/billing.ts'),
      import('../settings.ts'),
      import('../project.ts'),
    ]);
    return billingFault(readLayers(home, projectAt(cwd), skim(args).flags).layers);
  },
};
