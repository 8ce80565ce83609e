import type { Command } from 'commander';
import { subcommand } from './options.ts';

export function defineStatus(program: Command): void {
  subcommand(program, 'status', "show each account's quota", 'aiq status --refresh')
    .option('--json', 'print JSON')
    .option('--refresh', 'poll every account first')
    .action(async (options) => (await import('../commands/status.ts')).status(options));
}
