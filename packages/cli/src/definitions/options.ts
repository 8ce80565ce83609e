/** Pieces that several commands' definitions share. */
import type { Effort, Tier } from '@aiq/core/intent';
import { PROFILES } from '@aiq/providers/profiles';
import { type Command, InvalidArgumentError } from 'commander';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export const list = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

export interface ModelOptions {
  modelTier?: Tier;
  effort?: Effort;
}

export const withModelOptions = (command: Command): Command =>
  command
    .option('--model-tier <0-3>', 'the model family, from 0 (strongest) to 3 (cheapest)', wholeNumber(0, 3))
    .option('--effort <1-5>', 'reasoning effort, from 1 (low) to 5 (max)', wholeNumber(1, 5));

export const SANDBOX_HELP = 'let the agent run any command unasked, confined to the workspace and package registries';

export const YOLO_HELP = 'let the agent run any command unasked, with no sandbox';

export const UNTIL_OPTION = [
  '--until <command>',
  'the check: the work is not done until this command exits with 0',
] as const;

/** The arguments that mean the same in every command. */
const ARGUMENT_HELP: Record<string, string> = {
  session: "its id, the start of its id, or . for this workspace's",
  task: "the id of a task or a batch, the start of that id, or . for this workspace's",
  account: 'an id such as claude/work, or a name that only one account has',
  name: 'a name of your choice, such as work',
  text: 'your message',
  provider: PROFILES.map(({ name }) => name).join(', '),
};

/** Adds a subcommand. Every command has an example, so none is made any other way. */
export function subcommand(
  parent: Command,
  usage: string,
  description: string,
  ...examples: [string, ...string[]]
): Command {
  const command = parent.command(usage).description(description);
  for (const argument of command.registeredArguments) argument.description = ARGUMENT_HELP[argument.name()] ?? '';
  return command.addHelpText(
    'after',
    `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  ${example}`).join('\n')}`,
  );
}

export const REVIEW_OPTION = ['--review', 'have a second agent judge the work before it counts as done'] as const;

export const UNDO_SUMMARY = 'take the work back, commits included; what is there now is saved first';

export const withRestorePoint = (command: Command): Command =>
  command.option('--to <n>', 'the restore point to return to (default: the start)', wholeNumber(1, 1_000_000));
