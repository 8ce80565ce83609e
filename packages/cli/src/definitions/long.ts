import { refusal } from '@aiq/core/errors';
import { LONG_PROFILES } from '@aiq/providers/profiles';
import type { Command } from 'commander';
import type { StartOptions } from '../commands/long-start.ts';
import {
  list,
  REVIEW_OPTION,
  SANDBOX_HELP,
  subcommand,
  UNDO_SUMMARY,
  UNTIL_OPTION,
  withModelOptions,
  withRestorePoint,
  YOLO_HELP,
} from './options.ts';
import { defineReport } from './report.ts';

const withStartOptions = (command: Command): Command =>
  withModelOptions(
    command
      .option('--task <text>', 'what the agent is to do')
      .option('--task-file <file>', 'read the task from a file, or from stdin with -')
      .option('--account <name>', 'start on this account')
      .option('--providers <a,b>', 'the providers that the session may move to, such as claude,codex', list),
  )
    .option('--sandbox', SANDBOX_HELP)
    .option('--yolo', YOLO_HELP)
    .option(...UNTIL_OPTION)
    .option(...REVIEW_OPTION)
    .option('--worktree', 'work in a git worktree on a new branch, and leave this checkout to you')
    .option('--stop-at <time>', 'wrap up and stop by then: 07:00, 7am, +6h or an ISO time')
    .option('--detach', 'return once the session has started, and do not attach to it')
    .argument('[native...]', "after --, arguments for the vendor's CLI");

/** `native` holds the words after `--`. */
export function defineLong(program: Command, native: string[]): void {
  const long = subcommand(
    program,
    'long',
    'keep one agent working on a job, through quota limits and crashes',
    'aiq long claude --task "Port the importer to streams" --sandbox',
  );
  const controls = () => import('../commands/long-controls.ts');
  const start = async (provider: string | null, resume: string | null, words: string[], options: StartOptions) => {
    if (words.length > native.length)
      throw refusal(
        'bad-flags',
        `"${words[0]}" is out of place. Give the task with --task, and native arguments after --.`,
      );
    await (await import('../commands/long-start.ts')).start({ provider, resume, args: native }, options);
  };

  for (const { name, label } of [...LONG_PROFILES, { name: 'auto', label: 'whichever provider has most room' }]) {
    const example = `aiq long ${name} --task-file plan.md --until "npm test" --stop-at 7am --sandbox`;
    withStartOptions(subcommand(long, name, `start a session with ${label}`, example)).action(
      (words: string[], options: StartOptions) => start(name, null, words, options),
    );
  }
  withStartOptions(
    subcommand(
      long,
      'resume',
      "go on with this workspace's paused or unfinished job, or else with its latest conversation",
      'aiq long resume --stop-at 7am',
      'aiq long resume --task "Finish the migration" --sandbox',
    ).argument('[conversation]', 'its id; the latest if left out'),
  ).action((_id: unknown, _words: unknown, options: StartOptions, { args }: Command) => {
    const [id = '', ...extra] = args.slice(0, args.length - native.length);
    return start(null, id, [...extra, ...native], options);
  });

  subcommand(long, 'list', 'show the sessions, and why each is in its state', 'aiq long list --json')
    .option('--all', 'include the sessions that have ended')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/long-list.ts')).list(options));
  subcommand(
    long,
    'attach [session]',
    "open the agent's terminal; Ctrl-b d leaves it running",
    'aiq long attach',
  ).action(async (target = '.') => (await controls()).attach(target));
  subcommand(
    long,
    'drain <session>',
    'have the agent finish its step and move to another account',
    'aiq long drain .',
  ).action(async (target) => (await controls()).drain(target));
  subcommand(long, 'pause <session>', "hold back the agent's next request until `resume`", 'aiq long pause .').action(
    async (target) => (await controls()).pause(target),
  );
  subcommand(long, 'set <session>', "change a session's check or stop time", 'aiq long set . --until "npm test"')
    .option('--until <command>', 'the new check')
    .option('--no-until', 'remove the check')
    .option('--stop-at <time>', 'the new stop time')
    .option('--no-stop-at', 'remove the stop time')
    .action(async (target, options) => (await controls()).set(target, options));
  subcommand(long, 'log [session]', 'print the whole night as one conversation', 'aiq long log --follow')
    .option('-f, --follow', 'go on until the session is done or has ended')
    .action(async (target = '.', options) => (await import('../commands/long-log.ts')).log(target, options));
  subcommand(long, 'stop <session>', 'end a session, its agent and its running commands', 'aiq long stop .').action(
    async (target) => (await controls()).stop(target),
  );
  subcommand(
    long,
    'say <session> <text...>',
    'send the agent a message or an answer, even while it works',
    'aiq long say . "skip the audit tables"',
  ).action(async (target, words: string[]) => (await controls()).say(target, words.join(' ')));
  withRestorePoint(subcommand(long, 'undo [session]', UNDO_SUMMARY, 'aiq long undo', 'aiq long undo --to 2')).action(
    async (target = '.', options) => (await controls()).undo(target, options),
  );
  defineReport(long);
}
