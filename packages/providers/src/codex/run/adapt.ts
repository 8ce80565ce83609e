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
import { skim } from './everyday.ts';

/** These open no conversation on this terminal. */
const OTHER_SUBCOMMANDS = /^(a|agents|app|app-server|apply|cloud|exec-server|mcp-server|remote-control)$/;

/** A later flag for the same key wins, so the user's own stays as it is. */
const stateFlag = (state: Table): string[] => (Object.keys(state).length > 0 ? configFlag('hooks.state', state) : []);

/** The arguments of a run with no terminal, with the trust that the user gave their hooks. */
export const withHookTrust = async (cli: Cli, args: string[]): Promise<string[]> => [
  ...stateFlag(await carriedHookState(cli)),
  ...args,
];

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
  const state = stateFlag({ ...(await carriedHookState(cli)), ...own });
  return withScratch(
    { ...command, args: [...(Object.keys(own).length > 0 ? hook : []), ...state, ...args] },
    place.scratch,
  );
}

export const worker = async (cli: Cli, command: CommandLine, { cwd }: LaunchPlace): Promise<CommandLine> => ({
  ...command,
  args: await withHookTrust(cli, await withLastThread(cli, command.args, cwd)),
});
