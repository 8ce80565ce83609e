/** The accounts that a task may be placed on, and what must be asked about one before a run. */

import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { QuotaWindow } from '@aiq/core/account';
import { messageOf } from '@aiq/core/errors';
import { isStale } from '@aiq/core/quota';
import { isGuarded, withoutConsentKey } from '@aiq/core/spending/billing';
import type { Candidate, Vetting } from '@aiq/core/task/protocol';
import { VETTED_MS } from '@aiq/core/task/schedule';
import { isPriceKnown } from '@aiq/core/task/seats';
import type { Seat, Task } from '@aiq/core/task/state';
import { MINUTE } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { Poll } from '@aiq/pool/placement';
import { pollAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, requireAccount } from '@aiq/pool/pool';
import { chargeOf, strangerOn, unattendedCli } from '@aiq/pool/vetting';
import { customAccount, isProvider } from '@aiq/runner/custom-tool';
import { prepareRun } from '@aiq/runner/headless-run';
import { makePrivateDir } from '@aiq/store/paths';
import { taskDir } from '@aiq/store/task-files';
import { runRequestOf } from './milestone.ts';

/** A digest, since a tool's command may hold a key. */
const fingerprintOf = (...facts: unknown[]): string => createHash('sha256').update(JSON.stringify(facts)).digest('hex');

/** `running` counts the milestones on an account that the pool does not know. */
export function candidatesFor(
  { config }: Pool,
  { tools }: Task,
  accounts: PoolAccount[],
  running: (account: string) => number,
): Candidate[] {
  return tools.flatMap((tool): Candidate[] => {
    if (isProvider(tool)) {
      return accounts
        .filter(({ provider }) => provider === tool)
        .map((account) => ({
          ...account,
          fingerprint: fingerprintOf(account.identity, account.home.dir, config.providers[tool]),
        }));
    }
    const id = customAccount(tool);
    const unknown = { login: 'ok' as const, windows: [], tiers: null, bench: null, reservePct: 0 };
    const billing = { canBill: null, billingAt: 0, quota: 'untold' as const, paidModels: [], extraUsage: false };
    const leases = { session: 0, interactive: 0, worker: running(id) };
    const fingerprint = fingerprintOf(config.tools[tool]);
    return [{ id, provider: tool, name: tool, enabled: true, ...unknown, ...billing, leases, fingerprint }];
  });
}

/** Prepares a run and throws it away, so that no approval is asked for, or spent on, one that cannot start. */
async function tryToPrepare(pool: Pool, task: Task, seat: Seat, env: Env): Promise<void> {
  const dir = mkdtempSync(join(makePrivateDir(taskDir(pool.paths, task.id)), 'trial-'));
  try {
    await prepareRun(pool, seat, { ...runRequestOf(task), env, dir, prompt: '', conversation: null });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** How old the vendor's word on paid usage may be before it is asked again. */
const PRICE_FRESH_MS = MINUTE;

async function examine(pool: Pool, task: Task, id: string, env: Env): Promise<Omit<Vetting, 'at'>> {
  const tool = task.tools.find((name) => customAccount(name) === id) ?? requireAccount(pool, id).provider;
  await tryToPrepare(pool, task, { tool, account: id }, env);
  if (!isProvider(tool)) return { billing: 'aiq cannot tell what a custom tool costs', tier: null, fault: null };
  const poll: Poll = (_id, since) => pollAccount(pool, id, env, since, true);
  const known = requireAccount(pool, id);
  const now = Date.now();
  const isOld = ({ observedAt }: QuotaWindow) => now - observedAt > Math.min(PRICE_FRESH_MS, pool.policy.staleAfterMs);
  if (
    !isPriceKnown(known, task, PRICE_FRESH_MS, now) ||
    known.windows.some((window) => (isGuarded(known, now) ? isOld(window) : isStale(window, pool.policy, now)))
  )
    await poll(id, known.pollFailures > 0 ? now - VETTED_MS : now);
  const fault = await strangerOn(pool, requireAccount(pool, id), poll);
  const account = requireAccount(pool, id);
  const launch = { args: [], intent: task.intent, cwd: task.workspace };
  const { reason, tier } = await chargeOf(pool, account, unattendedCli(pool, account, env), launch);
  return { billing: reason && withoutConsentKey(reason), tier, fault };
}

/** Brings the account's reading up to date, and finds what would bill or break a run on it. Never rejects. */
export async function vet(pool: Pool, task: Task, account: string, env: Env): Promise<Omit<Vetting, 'at'>> {
  try {
    return await examine(pool, task, account, env);
  } catch (error) {
    return { billing: null, tier: null, fault: messageOf(error).replace(/\.$/, '') };
  }
}
