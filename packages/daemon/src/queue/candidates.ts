/** The accounts that a task may be placed on, and what must be asked about one before a run. */

import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@aiq/core/errors';
import { isStale } from '@aiq/core/quota';
import type { Candidate, Vetting } from '@aiq/core/task/protocol';
import { VETTED_MS } from '@aiq/core/task/schedule';
import type { Seat, Task } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import { cliFor } from '@aiq/pool/clis';
import { pollAccount, withAccount } from '@aiq/pool/poll';
import { type Pool, type PoolAccount, requireAccount } from '@aiq/pool/pool';
import { providerOf } from '@aiq/providers/registry';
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
    const unknown = { login: 'ok' as const, windows: [], canBill: null, tiers: null, bench: null, reservePct: 0 };
    const leases = { session: 0, interactive: 0, worker: running(id) };
    const fingerprint = fingerprintOf(config.tools[tool]);
    return [{ id, provider: tool, name: tool, enabled: true, ...unknown, leases, fingerprint }];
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

async function billingOn(pool: Pool, task: Task, id: string, env: Env): Promise<string | null> {
  const tool = task.tools.find((name) => customAccount(name) === id) ?? requireAccount(pool, id).provider;
  await tryToPrepare(pool, task, { tool, account: id }, env);
  if (!isProvider(tool)) return 'aiq cannot tell what a custom tool costs';
  const account = requireAccount(pool, id);
  const cli = cliFor(pool, account, env);
  const { windows, canBill } = account;
  if (canBill === null || windows.length === 0 || windows.some((window) => isStale(window, pool.policy, Date.now())))
    await pollAccount(pool, id, env, Date.now() - VETTED_MS);
  return withAccount(pool, id, () => providerOf(tool).headless.billing(cli, task.workspace));
}

/** Brings the account's reading up to date, and finds what would bill or break a run on it. Never rejects. */
export async function vet(pool: Pool, task: Task, account: string, env: Env): Promise<Omit<Vetting, 'at'>> {
  try {
    return { billing: await billingOn(pool, task, account, env), fault: null };
  } catch (error) {
    return { billing: null, fault: messageOf(error).replace(/\.$/, '') };
  }
}
