/** An everyday launch: what the user asked for, and the command line that gives it to them on one account. */

import { join } from 'node:path';
import type { Intent, Tier } from '@aiq/core/intent';
import { billingOf, billsEveryRequest, mayBill, withoutConsentKey } from '@aiq/core/spending/billing';
import type { Obstacle } from '@aiq/core/standing';
import { type Need, plainNeed } from '@aiq/core/standing';
import { identify } from '@aiq/os/process-identity';
import type { CommandLine } from '@aiq/os/supervise';
import { cliFor, modelsFor, siblingHomes } from '@aiq/pool/clis';
import { admit, type Claim, release } from '@aiq/pool/leases';
import type { Placing } from '@aiq/pool/placement';
import { leaseAccount, type Poll } from '@aiq/pool/placement';
import type { Pool, PoolAccount } from '@aiq/pool/pool';
import { requireAccount } from '@aiq/pool/pool';
import { scratchOf } from '@aiq/pool/reports';
import { habitsOf, rememberAccount } from '@aiq/pool/sticky';
import { chargeOf, hasLoginMoved, strangerOn } from '@aiq/pool/vetting';
import { allowedAcross } from '@aiq/pool/workspace-rules';
import type { Cli } from '@aiq/providers/cli';
import type { LaunchPlace } from '@aiq/providers/everyday';
import { profileOf } from '@aiq/providers/profiles';
import { installRoot, makePrivateDir } from '@aiq/store/paths';
import { workspaceOf } from '@aiq/workspace/locate';
import { deeper } from './environment.ts';

export interface EverydayLaunch {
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
  /** Changes a command before it starts, or says why the account cannot run it. */
  adapt?(provider: string, cli: Cli, command: CommandLine, place: LaunchPlace): Promise<CommandLine | Obstacle>;
}

export function claimFor(kind: Claim['kind'], pid: number): Claim {
  const process = identify(pid);
  if (!process) throw new Error(`could not take a lease for process ${pid}, which has ended`);
  return { owner: `run:${pid}`, kind, process };
}

export function needOf(
  { config, env }: Pool,
  { providers, args, cwd, tier }: EverydayLaunch,
  unattended: boolean,
): Need {
  const folders = args ? providers.flatMap((provider) => profileOf(provider).everyday.folders(args)) : [];
  return plainNeed(providers, { tier, unattended, allowed: allowedAcross(config, cwd, folders, env) });
}

/** Null where the account cannot run the launch as it was asked for, which then is an obstacle of `need`. */
export async function commandOn(
  pool: Pool,
  account: PoolAccount,
  { args, prompt, intent, cwd, adapt }: EverydayLaunch,
  { cli, worker, again, need, scratch }: { cli: Cli; worker: boolean; again?: boolean; need: Need; scratch: string },
): Promise<CommandLine | null> {
  const request = { args, prompt, intent, worker, again, models: modelsFor(pool, account) };
  const command = profileOf(account.provider).everyday.command(cli, request);
  makePrivateDir(pool.paths.scratch);
  const adapted = (await adapt?.(account.provider, cli, command, { cwd, scratch })) ?? command;
  if ('file' in adapted) return adapted;
  need.obstacles[account.id] = adapted;
  return null;
}

/** Leases an account on which nobody else has signed in. Those on which someone has become obstacles of the need. */
export async function leaseOwnAccount(pool: Pool, placing: Placing): Promise<PoolAccount> {
  for (;;) {
    const account = await leaseAccount(pool, placing);
    const reason = await strangerOn(pool, account, placing.poll);
    if (reason) placing.need.obstacles[account.id] = { kind: 'ruled-out', reason };
    // That question may have shown a login that bills, which the next choice knows of.
    else if (!hasLoginMoved(account) || requireAccount(pool, account.id).login === account.login) return account;
  }
}

/** Nobody guards an interactive launch, so the user is told where it can cost money. */
function billingNotice(account: PoolAccount, now: number): string | null {
  if (account.extraUsage || account.login !== 'ok' || !mayBill(account, now)) return null;
  if (billsEveryRequest(account, now)) return `${account.id} has no plan quota, so every request is paid for.`;
  const state = billingOf(account, now) === 'on' ? 'has' : 'may have';
  return `${account.id} ${state} paid usage switched on, so it can bill past its limits.`;
}

async function carryTrust(pool: Pool, account: PoolAccount, { cwd, say }: EverydayLaunch): Promise<void> {
  const { provider, home } = account;
  const siblings = siblingHomes(pool, account, pool.env);
  // The worst that follows is that the CLI asks again.
  await profileOf(provider)
    .everyday.carryTrust?.(home, siblings, cwd)
    .catch((error: Error) => say(`warning: could not carry this folder's trust over: ${error.message}`));
}

/** Picks the account of an interactive launch, and leases it for as long as the process `pid` lives. */
export async function planInteractive(
  pool: Pool,
  launch: EverydayLaunch,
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
  const need = needOf(pool, launch, false);
  const place = { cwd, scratch: scratchOf(pool, claim.owner), hooksDir: join(installRoot(), 'hooks') };
  const choose = async (): Promise<{ account: PoolAccount; cli: Cli; own: CommandLine }> => {
    const account = await leaseOwnAccount(pool, { claim, need, only, habits, waitUntil: null, poll });
    const cli = cliFor(pool, account, env);
    const own = await commandOn(pool, account, launch, { cli, worker: false, need, scratch: place.scratch });
    return own ? { account, cli, own } : choose();
  };
  const { account, cli, own } = await choose();
  const command = (await profileOf(account.provider).everyday.reports?.command?.(cli, own, place)) ?? own;

  const last = known[account.provider]?.last;
  if (last !== account.id) {
    await carryTrust(pool, account, launch);
    if (!only && args) rememberAccount(pool, workspace, account.id);
    if (!only && (last || !args)) say(`using ${account.id}${args ? ` in place of ${last}` : ''}.`);
  }
  const { reason } = await chargeOf(pool, account, cli, { args: args ?? [], intent: launch.intent, cwd });
  const notice = reason
    ? `warning: on ${account.id}, ${withoutConsentKey(reason)}.`
    : billingNotice(account, Date.now());
  if (notice) say(notice);

  const handOver = (child: number) =>
    pool.db.transaction(() => {
      const process = identify(child);
      release(pool, claim.owner);
      if (process) admit(pool, { ...claim, process }, () => ({ account: account.id, result: null }));
    });
  return { command, handOver };
}
