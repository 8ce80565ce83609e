/** The command line. Definitions only: each command's code is a bundle of its own, loaded when it runs. */
import { refusal } from '@aiq/core/errors';
import { installRoot } from '@aiq/store/paths';
import { Command } from 'commander';
import { version } from '../../../package.json';
import { defineAccount } from './definitions/account.ts';
import { defineDaemon } from './definitions/daemon.ts';
import { defineLong } from './definitions/long.ts';
import { subcommand } from './definitions/options.ts';
import { defineQueue } from './definitions/queue.ts';
import { defineRun } from './definitions/run.ts';
import { defineStatus } from './definitions/status.ts';
import { defineUi } from './definitions/ui.ts';

function defineRehearse(program: Command): void {
  const about = 'check your CLIs with a made-up night that spends nothing';
  subcommand(program, 'rehearse', about, 'aiq rehearse').action(async () =>
    (await import('./commands/rehearse.ts')).run(),
  );
}

const firstSteps = (): string => `
Examples:
  aiq long claude --task "Port the importer to streams" --until "npm test" --sandbox
  aiq queue add "Port {item} to streams" --each "git ls-files src" --sandbox

The manual is in ${installRoot()}/docs. Its glossary.md explains aiq's words.`;

/** Each group with those of its commands that need no other group. `native` holds the words after `--`. */
const GROUPS: [string[], (program: Command, native: string[]) => void][] = [
  [['long'], defineLong],
  [['account'], defineAccount],
  [['run'], defineRun],
  [['queue'], defineQueue],
  [[], defineUi],
  [['status'], defineStatus],
  [['daemon'], defineDaemon],
  [[], defineRehearse],
];

export function buildProgram(argv: string[]): Command {
  const native = argv.includes('--') ? argv.slice(argv.indexOf('--') + 1) : [];
  const program = new Command('aiq')
    .description('Keeps coding agents working until the job is done, on your own subscriptions.')
    .version(version)
    .enablePositionalOptions()
    // Beside the longest usage, 80 columns leave less than the 40 below which commander stops wrapping.
    .configureHelp({ minWidthToWrap: 30 })
    .configureOutput({ outputError: () => {} })
    .exitOverride((error) => {
      if (/^commander\.(help|version)/.test(error.code)) throw error;
      throw refusal(
        'bad-flags',
        `${error.message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase())} (see --help)`,
      );
    })
    .addHelpText('after', firstSteps);

  // Defining every command costs a millisecond, which only help, completions and mistakes need.
  const only = GROUPS.find(([names]) => names.includes(argv[0] ?? ''));
  for (const [, define] of only ? [only] : GROUPS) define(program, native);
  return program;
}
