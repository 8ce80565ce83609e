/** The command line. Definitions only: each command's code is a bundle of its own, loaded when it runs. */
import { refusal } from '@aiq/core/errors';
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
  const about = 'play a whole night with the real CLIs against stand-in vendors, spending nothing';
  subcommand(program, 'rehearse', about, 'aiq rehearse').action(async () =>
    (await import('./commands/rehearse.ts')).run(),
  );
}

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
    .description('Keeps coding agents working through their quota limits, on your own subscriptions.')
    .version(version)
    .enablePositionalOptions()
    .configureOutput({ outputError: () => {} })
    .exitOverride((error) => {
      if (/^commander\.(help|version)/.test(error.code)) throw error;
      throw refusal(
        'bad-flags',
        `${error.message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase())} (see --help)`,
      );
    })
    .addHelpText('after', '\nExample:\n  aiq long claude --task "Port the importer to streams" --until "npm test"');

  // Defining every command costs a millisecond, which only help, completions and mistakes need.
  const only = GROUPS.find(([names]) => names.includes(argv[0] ?? ''));
  for (const [, define] of only ? [only] : GROUPS) define(program, native);
  return program;
}
