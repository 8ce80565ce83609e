import { MOST_JOBS } from '@aiq/api/protocol';
import type { Command } from 'commander';
import {
  list,
  REVIEW_OPTION,
  SANDBOX_HELP,
  subcommand,
  UNDO_SUMMARY,
  UNTIL_OPTION,
  wholeNumber,
  withModelOptions,
  withRestorePoint,
  YOLO_HELP,
} from './options.ts';

const ITEM_OPTION = ['--item <item>', 'in a batch, only this parked item: its text or its number'] as const;

export function defineQueue(program: Command): void {
  const example = 'aiq queue add "Port the importer to streams" --until "npm test" --sandbox';
  const queue = subcommand(program, 'queue', 'run tasks, and batches of many items, with no terminal', example);
  const controls = () => import('../commands/queue-controls.ts');
  const show = () => import('../commands/queue-show.ts');

  withModelOptions(
    subcommand(
      queue,
      'add <goal>',
      'add a task or a batch; a goal of - is read from stdin',
      example,
      `aiq queue add "Port {item} to streams" --each "git ls-files src" --setup "npm ci" --keep "npm test" --sandbox`,
      'aiq queue add - --tool codex,claude --sandbox < plan.md',
    )
      .option('--tool <a,b>', 'the CLIs that it may use, best first (default: auto.providers in the config)', list)
      .option('--dir <dir>', 'the folder to work in (default: this one)')
      .option('--priority <n>', 'a higher one runs first (default: 0)', wholeNumber(-1000, 1000))
      .option(
        '--max-milestones <n>',
        'ask you after this many runs of the agent (default: 20, or 5 for each item of a batch)',
        wholeNumber(1, 10_000),
      )
      .option(...UNTIL_OPTION)
      .option(...REVIEW_OPTION),
  )
    .option('--sandbox', SANDBOX_HELP)
    .option('--yolo', YOLO_HELP)
    .option('--json', 'print JSON')
    .optionsGroup('Batches ({item} in the goal, and $AIQ_ITEM in --until, stand for the item):')
    .option('--each <command>', 'make a batch, with an item for each line that this command prints')
    .option('--plan <file>', 'make a batch, with an item for each unticked box of this Markdown file')
    .option(
      '--jobs <n>',
      'how many items run at once (default: one for each account, or 1 for a plan)',
      wholeNumber(1, MOST_JOBS),
    )
    .option('--keep <command>', "a check of the whole project: items land on the batch's branch only if it passes")
    .option('--setup <command>', "run this once in each of the batch's worktrees, for example to install dependencies")
    .action(async (goal, options) => (await controls()).add(goal, options));

  subcommand(queue, 'list', 'show the open tasks and the latest finished ones', 'aiq queue list --json')
    .option('--all', 'show every finished task')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/queue-list.ts')).list(options));
  subcommand(queue, 'show <task>', 'show how a task or a batch is going', 'aiq queue show . --follow')
    .option('-f, --follow', 'keep it up to date until it ends or needs you')
    .option('--json', 'print JSON')
    .action(async (target, options) => (await show()).show(target, options));
  subcommand(queue, 'logs <task>', "print what a task's agents said and did", 'aiq queue logs . --follow')
    .option('-f, --follow', 'keep printing until the task ends or needs you')
    .option('--item <item>', 'in a batch, only this item: its text or its number')
    .action(async (target, options) => (await show()).logs(target, options));

  subcommand(queue, 'approve <task>', 'allow one run that could cost money', 'aiq queue approve 3f9a --run 2')
    .option(
      '--run <n>',
      'approve only if this is the number of the run that waits',
      wholeNumber(1, Number.MAX_SAFE_INTEGER),
    )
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
    .option('--finish', 'let running agents finish their step first')
    .action(async (target, options) => (await controls()).pause(target, options));
  subcommand(queue, 'resume [task]', 'go on with a paused task, or the whole queue', 'aiq queue resume').action(
    async (target) => (await controls()).resume(target),
  );
  subcommand(
    queue,
    'retry <task>',
    "go on with a task that gave up or ended, or with a batch's parked items",
    'aiq queue retry 3f9a',
  )
    .option(...ITEM_OPTION)
    .option('--sandbox', `from now on, ${SANDBOX_HELP}`)
    .option('--yolo', `from now on, ${YOLO_HELP}`)
    .action(async (target, options) => (await controls()).simple('retry', target, options));

  withRestorePoint(subcommand(queue, 'undo <task>', UNDO_SUMMARY, 'aiq queue undo 3f9a')).action(
    async (target, options) => (await controls()).undo(target, options),
  );

  for (const [name, description] of [
    ['decline', 'refuse the run that waits for approval, and pause the task'],
    ['cancel', 'end a task or a batch; its work and its history stay'],
  ] as const) {
    subcommand(queue, `${name} <task>`, description, `aiq queue ${name} 3f9a`).action(async (target) =>
      (await controls()).simple(name, target),
    );
  }
}
