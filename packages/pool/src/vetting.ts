/** What is asked about an account before every launch: who is signed in on it, and what would be charged. */

import type { Intent, Tier } from '@aiq/core/intent';
import { paidModelReason, withConsentKey } from '@aiq/core/spending/billing';
import { changedLoginReason } from '@aiq/core/standing';
import type { Env } from '@aiq/os/env';
import type { Cli } from '@aiq/providers/cli';
import { profileOf } from '@aiq/providers/profiles';
import type { AccountRecord } from '@aiq/store/accounts';
import { findAccount } from '@aiq/store/accounts';
import { cliFor, modelsFor } from './clis.ts';
import { otherServiceReason } from './diversions.ts';
import type { Poll } from './placement.ts';
import type { Pool, PoolAccount } from './pool.ts';

/** Someone may have signed in on the account's home since a poll last found out who. */
export const hasLoginMoved = ({ identity, provider, home, loginStamp }: AccountRecord): boolean =>
  identity !== null && profileOf(provider).loginStamp(home) !== loginStamp;

/** Why the workspace's code may not go to the account's home, if someone else may be signed in there. */
export async function strangerOn(pool: Pool, account: AccountRecord, poll: Poll): Promise<string | null> {
  const { id } = account;
  if (hasLoginMoved(account)) await poll(id, Date.now());
  const now = findAccount(pool.db, id) ?? account;
  if (now.login === 'changed') return changedLoginReason(id);
  return now.loginStamp === account.loginStamp && hasLoginMoved(now)
    ? `its login has changed, and aiq could not find out to whom (\`aiq account poll ${id}\` tries again)`
    : null;
}

interface VettedCli extends Cli {
  /** Why the user's own environment, which `env` no longer shows, rules the launch out. */
  otherService?: string;
}

/** The CLI for work that nobody watches. */
export function unattendedCli(pool: Pool, account: PoolAccount, env: Env): VettedCli {
  const cli = {
    ...cliFor(pool, account, { ...env, ...profileOf(account.provider).unattendedEnv }),
    otherService: otherServiceReason(account.provider, env),
  };
  if (account.extraUsage) return cli;
  const bars = (model: string) => paidModelReason(account, model, Date.now()) !== null;
  return { ...cli, bars, env: { ...cli.env, ...profileOf(account.provider).planOnlyEnv } };
}

export interface Charge {
  /** Why the launch would be billed with quota left, and what the user can do. */
  reason: string | null;
  /** The tier that would run. */
  tier: Tier | null;
}

/** `args` are native ones, which win over `intent`. */
export async function chargeOf(
  pool: Pool,
  account: PoolAccount,
  cli: VettedCli,
  { args, intent, cwd }: { args: string[]; intent: Intent; cwd: string },
): Promise<Charge> {
  const profile = profileOf(account.provider);
  const request = { args, intent, prompt: null, worker: false, models: modelsFor(pool, account) };
  const { detour, paid, models, tier } = await profile.billing(cli, profile.everyday.command(cli, request).args, cwd);
  const unasked = paid && !account.extraUsage ? withConsentKey(paid, account) : undefined;
  return {
    reason:
      cli.otherService ??
      detour ??
      unasked ??
      models.map((model) => paidModelReason(account, model, Date.now())).find(Boolean) ??
      null,
    tier,
  };
}
