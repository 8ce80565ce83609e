import type { Command } from 'commander';
import { subcommand } from './options.ts';

export function defineReport(long: Command): void {
  subcommand(
    long,
    'report [session]',
    'sum a session up: its outcome, timeline, quota, changes and restore points',
    'aiq long report',
    'aiq long report 3fa9 --json',
  )
    .option('--json', 'print JSON')
    .option('--full', 'cut no list or text short')
    .action(async (target = '.', options) => (await import('../commands/long-report.ts')).report(target, options));
}
