import type { Command } from 'commander';
import { subcommand } from './options.ts';

const BROWSER = ['--browser', 'sign in through a browser, even where aiq sees none'] as const;
const DEVICE_AUTH = ['--device-auth', 'sign in with a code on another device, where the CLI has the choice'] as const;

export function defineAccount(program: Command): void {
  const account = subcommand(program, 'account', 'add and manage your subscriptions', 'aiq account add claude work');
  const commands = () => import('../commands/account.ts');

  subcommand(
    account,
    'add <provider> <name>',
    "add an account, signing in with the vendor's own command",
    'aiq account add claude work',
    'aiq account add codex main --current',
  )
    .option('--home <dir>', "keep the account's login in this folder")
    .option('--current', 'use the login that the CLI has already')
    .option(...BROWSER)
    .option(...DEVICE_AUTH)
    .action(async (provider, name, options) => (await commands()).add(provider, name, options));
  subcommand(account, 'list', 'show the accounts and their logins', 'aiq account list')
    .option('--json', 'print JSON')
    .action(async (options) => (await commands()).list(options));
  subcommand(account, 'login <account...>', 'sign an account in again', 'aiq account login claude/work')
    .option(...BROWSER)
    .option(...DEVICE_AUTH)
    .action(async (words, options) => (await commands()).login(words, options));
  subcommand(account, 'enable <account...>', 'let work use an account again', 'aiq account enable claude/work').action(
    async (words) => (await commands()).enable(words, true),
  );
  subcommand(account, 'disable <account...>', 'keep work off an account', 'aiq account disable claude/work').action(
    async (words) => (await commands()).enable(words, false),
  );
  subcommand(
    account,
    'rename <account> <name...>',
    'give an account another name, keeping its login',
    'aiq account rename claude/default personal',
  ).action(async (first, rest) => (await commands()).rename([first, ...rest]));
  subcommand(
    account,
    'use [account...]',
    'pin the account that `claude` or `codex` uses in this workspace, or show the pins',
    'aiq account use claude/work',
    'aiq account use --clear',
  )
    .option('--clear', "remove this workspace's pins, or one provider's")
    .action(async (words, options) => (await commands()).use(words, options));
  subcommand(
    account,
    'poll [account...]',
    'read the quota of one account, or of all enabled ones',
    'aiq account poll claude/work',
  ).action(async (words) => (await commands()).poll(words));
  subcommand(
    account,
    'remove <account...>',
    'forget an account and delete the login that aiq made for it',
    'aiq account remove claude/work',
  ).action(async (words) => (await commands()).remove(words));
}
