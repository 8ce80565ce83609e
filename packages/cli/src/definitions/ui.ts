import type { Command } from 'commander';
import { subcommand } from './options.ts';

export function defineUi(parent: Command): void {
  subcommand(parent, 'ui', 'open the dashboard in your browser', 'aiq ui', 'aiq ui --print')
    .option('--print', 'print the single-use sign-in link instead')
    .action(async (options) => (await import('../commands/ui.ts')).ui(options));
}
