import type { Command } from 'commander';
import { subcommand } from './options.ts';

export function defineReport(long: Command): void {
  subcommand(
    long,
    'report [session]',
    'show how a session went, what it changed, and how to undo it',
    'aiq long report',
    'aiq long report 3fa9 --json',
  )
    .option('--json', 'print JSON')
    .option('--full', 'show long lists and texts in full')
    .action(async (target = '.', options) => (await import('../commands/long-report.ts')).report(target, options));
}
