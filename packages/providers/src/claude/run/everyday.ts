import { changeIntent, NO_INTENT, spellingFor } from '@aiq/core/intent';
import type { Everyday, EverydayRequest, Invocation } from '../../everyday.ts';
import { hasFlag, lastValue, skimFlags } from '../flags.ts';
import { intentFlags, tierOf } from '../intent.ts';
import { withoutDiagnostics } from './diagnostics.ts';
import { reports } from './reports.ts';

/** The subcommands that send no code to a model. */
const PLAIN = new Set(
  `accept-program auth auto-mode doctor gateway import install mcp plugin plugins purge setup-token update
  upgrade`.split(/\s+/),
);

function classify(args: string[]): Invocation {
  const { flags, operands } = skimFlags(args);
  if (PLAIN.has(args[0] ?? '') || hasFlag(flags, '--help', '--version')) return { kind: 'plain' };
  const tier = tierOf(lastValue(flags, '--model') ?? '');
  if (!hasFlag(flags, '--print'))
    return PLAIN.has(operands[0] ?? '') ? { kind: 'plain' } : { kind: 'interactive', tier };
  return { kind: 'worker', tier, replaysStdin: lastValue(flags, '--input-format') !== 'stream-json' };
}

function nativeArgs(args: string[], { intent, models, again }: EverydayRequest): string[] {
  const { flags } = skimFlags(args);
  const open = changeIntent(NO_INTENT, 'claude', {
    spelling: hasFlag(flags, '--model') ? {} : { model: spellingFor(intent, 'claude').model },
    tier: hasFlag(flags, '--model') ? null : intent.tier,
    effort: hasFlag(flags, '--effort') ? null : intent.effort,
  });
  // The refused try has begun that conversation, and the CLI will not begin it twice.
  const resumes = again && !hasFlag(flags, '--resume', '--continue', '--no-session-persistence');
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
  folders: (args) => skimFlags(args).flags.flatMap(({ name, values }) => (name === '--add-dir' ? values : [])),
  command: ({ binary, env }, request) => ({
    file: binary,
    env: withoutDiagnostics(env),
    args: request.args ? nativeArgs(request.args, request) : autoArgs(request),
  }),
  watch: async (cli, command, place) => (await import('./worker.ts')).watchWorker(cli, command, place),
  reports,
  async carryTrust(home, siblings, cwd) {
    const [{ carryConsent }, { projectAt }] = await Promise.all([
      import('../account/consent.ts'),
      import('../project.ts'),
    ]);
    await carryConsent(home, siblings, projectAt(cwd));
  },
};
