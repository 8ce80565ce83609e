import type { Command } from 'commander';
import { subcommand } from './options.ts';

export function defineStatus(program: Command): void {
  subcommand(program, 'status', "show each account's quota, best account first", 'aiq status --refresh --explain')
    .option('--json', 'print JSON')
    .option('--refresh', 'ask the vendors for new figures first')
    .option('--explain', 'show why the accounts are in this order')
    .action(async (options) => (await import('../commands/status.ts')).status(options));
  subcommand(program, 'top', 'watch accounts, sessions and events; q quits', 'aiq top').action(async () =>
    (await import('../commands/top.ts')).top(),
  );
  subcommand(program, 'doctor', 'check the set-up, and say how to fix what is wrong', 'aiq doctor --notify')
    .option('--notify', 'send a test notification')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/doctor.ts')).doctor(options));
}
