/** What aiq adds to a launch's command line for the sake of its account. */

import { dirname, join } from 'node:path';
import { refusal } from '@aiq/core/errors';
import type { CommandLine } from '@aiq/os/supervise';
import type { Cli } from '../../cli.ts';
import type { LaunchPlace } from '../../everyday.ts';
import { limitHook, withScratch } from '../../limit-notice.ts';
import { billing, FORCED_API_LOGIN } from '../account/billing.ts';
import { carriedHookState, ownHookState } from '../account/hook-trust.ts';
import { configFlag, type Table } from '../inline-toml.ts';
import { overridesIn, tableAt } from '../overrides.ts';
import { skim } from './everyday.ts';
import { withLastOptions } from './options.ts';

/** These open no conversation on this terminal. */
const OTHER_SUBCOMMANDS = /^(a|agents|app|app-server|apply|cloud|exec-server|mcp-server|remote-control)$/;

/** Adds entries to `hooks.state`. Codex heeds only its last flag for a key, so one that is there is repeated. */
function withHookState(args: string[], state: Table): string[] {
  if (Object.keys(state).length === 0) return args;
  const given = tableAt(overridesIn(skim(args).flags), 'hooks', 'state');
  const flag = configFlag('hooks.state', { ...state, ...given });
  return Object.keys(given).length > 0 ? withLastOptions(args, flag) : [...flag, ...args];
}

/** The arguments with the trust that the user gave their hooks. */
export const withHookTrust = async (cli: Cli, args: string[]): Promise<string[]> =>
  withHookState(args, await carriedHookState(cli));

const withLastThread = async (cli: Cli, args: string[], cwd: string): Promise<string[]> =>
  args.includes('--last') ? (await import('./last-thread.ts')).namingLastThread(cli, args, cwd) : args;

export async function interactive(cli: Cli, command: CommandLine, place: LaunchPlace & { hooksDir: string }) {
  const { subcommand, flags } = skim(command.args);
  if (billing(cli, flags, place.cwd).detour?.startsWith(FORCED_API_LOGIN)) {
    throw refusal(
      'bad-config',
      `${FORCED_API_LOGIN} in Codex's config would sign this account out. AIQ_BYPASS=1 runs Codex without aiq.`,
    );
  }
  if (OTHER_SUBCOMMANDS.test(subcommand) || flags.some((flag) => /^--(remote=|cloud)/.test(flag))) return command;
  const args = await withLastThread(cli, command.args, place.cwd);
  // The user's own flag would take the place of the hook, or of its trust.
  if (flags.some((flag) => flag.startsWith('--config=hooks')))
    return { ...command, args: await withHookTrust(cli, args) };
  const hook = configFlag('hooks.PostModelRequest', [{ hooks: [limitHook(place.hooksDir, 'request')] }]);
  const own = await ownHookState(cli, hook, join(dirname(place.scratch), 'codex-hook.json'));
  const hooked = Object.keys(own).length > 0 ? [...hook, ...args] : args;
  const state = { ...(await carriedHookState(cli)), ...own };
  return withScratch({ ...command, args: withHookState(hooked, state) }, place.scratch);
}

export const worker = async (cli: Cli, command: CommandLine, { cwd }: LaunchPlace): Promise<CommandLine> => ({
  ...command,
  args: await withHookTrust(cli, await withLastThread(cli, command.args, cwd)),
});
