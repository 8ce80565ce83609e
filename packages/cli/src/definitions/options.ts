/** Pieces that several commands' definitions share. */
import type { Effort, Tier } from '@aiq/core/intent';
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

export const SANDBOX_HELP = 'run any command with no prompt, confined to the workspace and the package registries';

/** Adds a subcommand. Every command has an example, so none is made any other way. */
export const subcommand = (
  parent: Command,
  usage: string,
  description: string,
  ...examples: [string, ...string[]]
): Command =>
  parent
    .command(usage)
    .description(description)
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  ${example}`).join('\n')}`,
    );

export const REVIEW_OPTION = ['--review', 'have a second agent judge the work before it counts as done'] as const;

export const UNDO_SUMMARY = 'put back the files, the index and the branch as they were; the present is saved first';

export const withRestorePoint = (command: Command): Command =>
  command.option('--to <n>', 'the restore point to return to (default: the start)', wholeNumber(1, 1_000_000));
