import { refusal } from '@aiq/core/errors';
import { PROFILES } from '@aiq/providers/profiles';
import { Argument, type Command } from 'commander';
import type { RunOptions } from '../commands/run.ts';
import { SHELLS, START_UP } from '../everyday/shells.ts';
import { list, SANDBOX_HELP, subcommand, withModelOptions, YOLO_HELP } from './options.ts';

type LaunchOptions = RunOptions & { sandbox?: boolean };

const withLaunchOptions = (command: Command): Command =>
  withModelOptions(command)
    .option('--sandbox', SANDBOX_HELP)
    .option('--wait <time>', 'if every account is busy, wait this long: 600, 600s or 10m');

function defineLaunches(program: Command, native: string[]): void {
  const run = subcommand(
    program,
    'run',
    'run a CLI once, on an account that has quota',
    'aiq run auto -p "Explain this repo"',
  );
  const commands = () => import('../commands/run.ts');
  const sandboxed = () => import('../commands/run-sandboxed.ts');
  const auto = async (prompt: string | null, options: LaunchOptions) =>
    options.sandbox
      ? (await sandboxed()).runSandboxed({ provider: null, prompt }, options)
      : (await commands()).runAuto(prompt, options);

  withLaunchOptions(
    subcommand(
      run,
      'auto',
      'use whichever provider and account has most room',
      'git diff | aiq run auto -p "Write a commit message" --model-tier 3',
      'aiq run auto --sandbox -p "Make the tests pass"',
      'aiq run auto -- "Why does the build fail?"',
    )
      .option('-p, --print <prompt>', 'print the answer and exit')
      .option('--providers <a,b>', 'the providers to choose from', list)
      .option('--yolo', YOLO_HELP),
  )
    .argument('[message...]', 'the first message of an interactive session')
    .action(async (words: string[], options: LaunchOptions) => {
      const message = words.length > 0 ? words.join(' ') : null;
      // The vendors' own CLIs take `-p -- PROMPT`.
      if (options.print === '--') return auto(null, { ...options, print: native.join(' ') });
      if (options.print !== undefined && message !== null)
        throw refusal('bad-flags', `"${words[0]}" is out of place. Put the whole prompt in quotes after -p.`);
      return auto(message, options);
    });

  for (const { name, label } of PROFILES) {
    withLaunchOptions(
      subcommand(run, name, `run ${label} with its own arguments`, `aiq run ${name} --account work -- --help`).option(
        '--account <name>',
        'use this account',
      ),
    )
      .allowUnknownOption()
      .argument('[native...]', "after --, arguments for the vendor's CLI")
      .action(async (words: string[], options: LaunchOptions) => {
        if (words.length > native.length)
          throw refusal('bad-flags', `"${words[0]}" is out of place. Put native arguments after --.`);
        if (options.sandbox) return (await sandboxed()).runSandboxed({ provider: name, args: native }, options);
        return (await commands()).runNative(name, native, options);
      });
  }
}

/** `native` holds the words after `--`. */
export function defineRun(program: Command, native: string[]): void {
  defineLaunches(program, native);

  const shim = subcommand(program, 'shim', 'make plain `claude` and `codex` pick an account', 'aiq shim install');
  const shims = () => import('../commands/shim.ts');
  subcommand(
    shim,
    'install',
    "write the shims: small scripts that take the CLIs' place on PATH",
    'aiq shim install',
  ).action(async () => (await shims()).install());
  subcommand(shim, 'uninstall', 'remove the shims', 'aiq shim uninstall').action(async () =>
    (await shims()).uninstall(),
  );
  subcommand(shim, 'path', 'print the folder of the shims', 'export PATH="$(aiq shim path):$PATH"').action(async () =>
    (await shims()).path(),
  );

  subcommand(
    program,
    'shell-init',
    'print shell code that sets up the shims, completion and `aip`',
    START_UP.zsh.line,
    START_UP.fish.line,
  )
    .addArgument(new Argument('<shell>', 'the shell to set up').choices(SHELLS))
    .action(async (shell) => (await import('../commands/shell-init.ts')).shellInit(shell, program));
}
