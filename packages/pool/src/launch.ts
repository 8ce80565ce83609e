/** An everyday launch: what the user asked for, and the command line that gives it to them on one account. */
import { refusal } from '@aiq/core/errors';
import type { Intent, Tier } from '@aiq/core/intent';
import { type Need, plainNeed } from '@aiq/core/standing';
import type { CommandLine } from '@aiq/providers/everyday';
import { profileOf } from '@aiq/providers/profiles';
import type { Cli, Env } from '@aiq/providers/provider';
import { listAccounts } from '@aiq/store/accounts';
import { cliFor, modelsFor, ordinaryHome } from './clis.ts';
import { admit, type Claim, release } from './leases.ts';
import { type Poll, place } from './placement.ts';
import type { Pool, PoolAccount } from './pool.ts';
import { identify } from './process-identity.ts';
import { habitsOf, rememberAccount } from './sticky.ts';
import { allowedAcross, workspaceOf } from './workspace.ts';

export interface Launch {
  providers: string[];
  /** The id of the account that the user named. */
  account: string | null;
  /** Native arguments, or null for `aiq run auto`. */
  args: string[] | null;
  prompt: string | null;
  intent: Intent;
  /** The tier that will run, whether the intent or a native flag chose it. */
  tier: Tier | null;
  cwd: string;
  poll: Poll;
  /** Tells the user something, apart from the CLI's own output. */
  say(message: string): void;
}

/** How many launches by aiq lie between the user and this process. */
export const depthOf = (env: Env): number => (/^\d+$/.test(env.AIQ_DEPTH ?? '') ? Number(env.AIQ_DEPTH) : 0);

/** `env` for something that aiq starts. Throws if that would be deeper than `maxDepth`. */
export function deeper(env: Env, maxDepth: number): Env {
  const depth = depthOf(env);
  if (depth < maxDepth) return { ...env, AIQ_DEPTH: String(depth + 1) };
  throw refusal(
    'max-depth',
    `This agent is ${depth} launches deep, so it may not start another. selection.max_depth sets the limit.`,
  );
}

export function claimFor(kind: Claim['kind'], pid: number): Claim {
  const process = identify(pid);
  if (!process) throw new Error(`could not take a lease for process ${pid}, which has ended`);
  return { owner: `run:${pid}`, kind, process };
}

export function needOf({ config, env }: Pool, { providers, args, cwd, tier }: Launch, unattended: boolean): Need {
  const folders = args ? providers.flatMap((provider) => profileOf(provider).everyday.folders(args)) : [];
  return plainNeed(providers, { tier, unattended, allowed: allowedAcross(config, cwd, folders, env) });
}

export function commandOn(
  pool: Pool,
  account: PoolAccount,
  { args, prompt, intent }: Launch,
  how: { env: Env; worker: boolean; again?: boolean },
): { cli: Cli; command: CommandLine } {
  const { env, worker, again } = how;
  const cli = cliFor(pool, account, env);
  const request = { args, prompt, intent, worker, again, models: modelsFor(pool, account) };
  return { cli, command: profileOf(account.provider).everyday.command(cli, request) };
}

async function carryTrust(pool: Pool, { provider, home }: PoolAccount, { cwd, say }: Launch): Promise<void> {
  const homes = listAccounts(pool.db).flatMap((other) => (other.provider === provider ? [other.home] : []));
  const siblings = [ordinaryHome(pool, provider, pool.env), ...homes].filter(({ dir }) => dir !== home.dir);
  // The worst that follows is that the CLI asks again.
  await profileOf(provider)
    .everyday.carryTrust?.(home, siblings, cwd)
    .catch((error: Error) => say(`warning: could not carry this folder's trust over: ${error.message}`));
}

/** Picks the account of an interactive launch, and leases it for as long as the process `pid` lives. */
export async function planInteractive(
  pool: Pool,
  launch: Launch,
  pid: number,
): Promise<{ command: CommandLine; handOver(pid: number): void }> {
  const { account: only, args, cwd, poll, say } = launch;
  const env = deeper(pool.env, pool.config.selection.max_depth);
  const workspace = workspaceOf(cwd);
  const known = habitsOf(pool, workspace);
  // `auto` is asked to choose afresh, so only a pin binds it.
  const habits = launch.providers
    .flatMap((provider) => [known[provider]?.pinned, args && known[provider]?.last])
    .flatMap((id) => id || []);
  const claim = claimFor('interactive', pid);
  const account = await place(pool, { claim, need: needOf(pool, launch, false), only, habits, waitUntil: null, poll });
  const { cli, command } = commandOn(pool, account, launch, { env, worker: false });

  const last = known[account.provider]?.last;
  if (last !== account.id) {
    await carryTrust(pool, account, launch);
    if (!only && args) rememberAccount(pool, workspace, account.id);
    if (!only && (last || !args)) say(`using ${account.id}${args ? ` in place of ${last}` : ''}.`);
  }
  const fault = await profileOf(account.provider).everyday.billingFault?.(cli, args ?? [], cwd);
  if (fault) say(`warning: ${fault}`);

  const handOver = (child: number) =>
    pool.db.transaction(() => {
      const process = identify(child);
      release(pool, claim.owner);
      if (process) admit(pool, { ...claim, process }, () => ({ account: account.id, result: null }));
    });
  return { command, handOver };
}
