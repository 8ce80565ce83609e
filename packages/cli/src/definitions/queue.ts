import { MOST_JOBS } from '@aiq/api/protocol';
import type { Command } from 'commander';
import {
  list,
  REVIEW_OPTION,
  SANDBOX_HELP,
  subcommand,
  UNDO_SUMMARY,
  wholeNumber,
  withModelOptions,
  withRestorePoint,
} from './options.ts';

const ITEM_OPTION = ['--item <item>', 'of a batch, only this parked item, given by its text or its number'] as const;

export function defineQueue(program: Command): void {
  const example = 'aiq queue add "Port the importer to streams" --until "npm test" --sandbox';
  const queue = subcommand(program, 'queue', 'hand over goals, to be worked through unattended', example);
  const controls = () => import('../commands/queue-controls.ts');
  const show = () => import('../commands/queue-show.ts');

  withModelOptions(
    subcommand(
      queue,
      'add <goal>',
      'add a task; a goal of - is read from stdin',
      example,
      `aiq queue add "Port {item} to streams" --each "git ls-files src" --keep "npm test" --sandbox`,
      'aiq queue add - --tool codex,claude --sandbox < plan.md',
    )
      .option('--tool <a,b>', 'the only tools that it may run on, best first (default: auto.providers)', list)
      .option('--dir <dir>', 'its workspace (default: this one)')
      .option('--priority <n>', 'a higher one runs first (default: 0)', wholeNumber(-1000, 1000))
      .option('--max-milestones <n>', 'ask before running more (default: queue.max_milestones)', wholeNumber(1, 10_000))
      .option('--until <command>', 'it is not done until this shell command exits with 0')
      .option(...REVIEW_OPTION)
      .option('--each <command>', 'make it a batch, with one item for each line that this command prints')
      .option('--plan <file>', 'make it a batch, with one item for each unticked box of this Markdown file')
      .option(
        '--jobs <n>',
        'the items at work at once (default: one for each account, and 1 for a plan)',
        wholeNumber(1, MOST_JOBS),
      )
      .option('--keep <command>', "it must pass on every commit that the batch's branch moves to")
      .option('--setup <command>', "run it once in each of the batch's worktrees"),
  )
    .option('--sandbox', SANDBOX_HELP)
    .option('--yolo', "bypass the agent's permissions and sandbox")
    .option('--json', 'print JSON')
    .action(async (goal, options) => (await controls()).add(goal, options));

  subcommand(queue, 'list', 'show the open tasks and the latest finished ones', 'aiq queue list --json')
    .option('--all', 'show every finished task')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/queue-list.ts')).list(options));
  subcommand(queue, 'show <task>', "show a task's milestones, or a batch's items", 'aiq queue show . --follow')
    .option('-f, --follow', 'keep it up to date until it ends or needs you')
    .option('--json', 'print JSON')
    .action(async (target, options) => (await show()).show(target, options));
  subcommand(queue, 'logs <task>', "print what a task's agents said and did", 'aiq queue logs . --follow')
    .option('-f, --follow', 'keep printing until the task ends or needs you')
    .option('--item <item>', 'of a batch, the log of this item, given by its text or its number')
    .action(async (target, options) => (await show()).logs(target, options));

  subcommand(queue, 'approve <task>', 'allow one run that could cost money', 'aiq queue approve 3f9a --run 2')
    .option('--run <n>', 'only if this is still the run that waits', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .action(async (target, options) => (await controls()).approve(target, options));
  subcommand(queue, 'answer <task> <text...>', "reply to the agent's question", 'aiq queue answer . "Use Postgres"')
    .option(...ITEM_OPTION)
    .action(async (target, words: string[], options) => (await controls()).answer(target, words.join(' '), options));
  subcommand(
    queue,
    'pause [task]',
    'stop a task for now, or the whole queue',
    'aiq queue pause 3f9a',
    'aiq queue pause --finish',
  )
    .option('--finish', 'let running milestones end by themselves')
    .action(async (target, options) => (await controls()).pause(target, options));
  subcommand(queue, 'resume [task]', 'go on with a paused task, or the whole queue', 'aiq queue resume').action(
    async (target) => (await controls()).resume(target),
  );
  subcommand(queue, 'retry <task>', 'go on with a task that gave up or ended', 'aiq queue retry 3f9a')
    .option(...ITEM_OPTION)
    .option('--sandbox', `from now on, ${SANDBOX_HELP}`)
    .option('--yolo', "from now on, bypass the agent's permissions and sandbox")
    .action(async (target, options) => (await controls()).simple('retry', target, options));

  withRestorePoint(subcommand(queue, 'undo <task>', UNDO_SUMMARY, 'aiq queue undo 3f9a')).action(
    async (target, options) => (await controls()).undo(target, options),
  );

  for (const [name, description] of [
    ['decline', 'refuse the run that waits for approval, and pause the task'],
    ['cancel', 'end a task and its agent; its history stays'],
  ] as const) {
    subcommand(queue, `${name} <task>`, description, `aiq queue ${name} 3f9a`).action(async (target) =>
      (await controls()).simple(name, target),
    );
  }
}
