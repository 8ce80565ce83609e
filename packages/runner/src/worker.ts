/** Runs a worker to its end, on one account after another for as long as a refusal has cost nothing. */
import { fstatSync, readdirSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isUserError, messageOf, refusal } from '@aiq/core/errors';
import type { Need } from '@aiq/core/standing';
import type { CommandLine, Exit } from '@aiq/os/supervise';
import { release } from '@aiq/pool/leases';
import { leaseAccount } from '@aiq/pool/placement';
import type { Pool, PoolAccount } from '@aiq/pool/pool';
import { recordLimit, recordReading, recordSignOut } from '@aiq/pool/readings';
import { recordUnreadWorker } from '@aiq/pool/routing';
import type { Cli } from '@aiq/providers/cli';
import type { WorkerOutcome } from '@aiq/providers/everyday';
import { profileOf } from '@aiq/providers/profiles';
import { makePrivateDir } from '@aiq/store/paths';
import { startWorker, writeOut } from './cli-process.ts';
import { deeper } from './environment.ts';
import { claimFor, commandOn, type EverydayLaunch, needOf } from './launch.ts';
import { guardAgainstBilling, needsGuard } from './paid-guard.ts';
import { copyStdin, LARGEST_REPLAY, type StdinCopy } from './stdin-copy.ts';

export interface Worker extends EverydayLaunch {
  replaysStdin: boolean;
  /** How long to wait for a slot. */
  waitMs: number;
  /** Called as each try starts. */
  onStart?(): void;
}

interface Try {
  account: PoolAccount;
  cli: Cli;
  command: CommandLine;
  need: Need;
  stdin: (() => StdinCopy) | null;
}

async function runTry(pool: Pool, { cwd, poll }: Worker, { account, cli, command, need, stdin }: Try) {
  const folder = makePrivateDir(join(pool.paths.data, 'workers'));
  const name = `${process.pid}-${Date.now()}`;
  const scratch = join(folder, name);
  try {
    const { everyday } = profileOf(account.provider);
    const guarded = needsGuard(pool, account);
    const meter = guarded ? await everyday.meter?.(cli, command) : undefined;
    const watch = everyday.watch(cli, command, { cwd, scratch });
    const running = startWorker(
      { file: command.file, args: meter?.args ?? command.args, env: { ...command.env, ...watch.env } },
      { stdin, holds: (line) => watch.holds(line), meter, scratch },
    );
    let stopped: string | undefined;
    const stop = (reason: string) => {
      if (running.stop()) stopped = reason;
    };
    const unguard = guarded ? guardAgainstBilling(pool, { account, need, poll, meter }, stop) : undefined;
    const ending = await running.ended.finally(unguard);
    return { ending, stopped, outcome: await watch.outcome(ending) };
  } finally {
    for (const entry of readdirSync(folder, { withFileTypes: true }).filter((file) => file.name.startsWith(name))) {
      // On Node 20 the first call of rmSync takes 2 ms.
      if (entry.isDirectory()) rmSync(join(folder, entry.name), { recursive: true, force: true, maxRetries: 3 });
      else unlinkSync(join(folder, entry.name));
    }
  }
}

function record(pool: Pool, id: string, { reading, refusal: refused, loginUnread }: WorkerOutcome): void {
  if (reading) recordReading(pool, id, reading);
  else if (!refused) recordUnreadWorker(pool, id);
  if (refused?.cause === 'limit') recordLimit(pool, id, refused, Date.now());
  if (refused?.cause === 'signed-out' && !loginUnread) recordSignOut(pool, id);
}

function causeOf({ refusal: refused, loginUnread }: WorkerOutcome): string | undefined {
  if (loginUnread) return 'is signed out or locked';
  return refused && (refused.cause === 'limit' ? 'is at its limit' : 'is signed out');
}

export async function runWorker(pool: Pool, worker: Worker): Promise<Exit> {
  const { account: only, args, cwd, waitMs, poll, say } = worker;
  const env = deeper(pool.env, pool.config.selection.max_depth);
  const claim = claimFor('worker', process.pid);
  const need = needOf(pool, worker, true);
  const waitUntil = waitMs > 0 ? Date.now() + waitMs : null;
  let copy: StdinCopy | undefined;
  // A terminal and /dev/null are handed over as they are.
  const stdin =
    worker.replaysStdin && !fstatSync(0).isCharacterDevice() ? () => (copy ??= copyStdin(process.stdin)) : null;
  const refusedBy = new Set<string>();
  let atLimit = false;

  for (;;) {
    const account = await leaseAccount(pool, { claim, need, only, habits: [], waitUntil, poll }).catch(
      (error: unknown) => {
        throw atLimit && isUserError(error) && error.token === 'no-accounts'
          ? refusal('pool-exhausted', error.message)
          : error;
      },
    );
    const { id, provider } = account;
    const { cli, command } = commandOn(pool, account, worker, { env, worker: true, again: refusedBy.has(provider) });
    const fault = await profileOf(provider).everyday.billingFault?.(cli, args ?? [], cwd);
    if (fault) {
      need.obstacles[id] = { kind: 'billing', reason: fault.replace(/\.$/, '') };
      continue;
    }

    worker.onStart?.();
    const { ending, stopped, outcome } = await runTry(pool, worker, { account, cli, command, need, stdin });
    try {
      pool.db.transaction(() => {
        record(pool, id, outcome);
        release(pool, claim.owner);
      });
    } catch (error) {
      // The answer matters more, and the lease ends with this process.
      say(`warning: could not record the worker's end: ${messageOf(error)}.`);
    }
    if (outcome.loginUnread) await poll(id, Date.now());
    const cause = causeOf(outcome);
    const harmless = outcome.untouched && ending.held !== null && !ending.interrupted && !stopped;
    if (cause && harmless && (copy?.isWhole() ?? true)) {
      say(`${id} ${cause}, and did no work.`);
      // A short bench may be over before the other accounts have been tried.
      need.obstacles[id] = { kind: 'ruled-out', reason: cause.replace(/^is /, '') };
      refusedBy.add(provider);
      atLimit ||= outcome.refusal?.cause === 'limit';
      continue;
    }

    if (ending.held?.length) await writeOut('stdout', ending.held);
    if (stopped)
      throw refusal('pool-exhausted', `aiq stopped the worker on ${id}: ${stopped}. It may have changed files.`);
    if (cause && !ending.interrupted) {
      const why = harmless ? `its input is over ${LARGEST_REPLAY / 1024 ** 2} MB` : 'it may have changed files';
      say(`${id} ${cause}. The worker is not run again, since ${why}.`);
    }
    return ending;
  }
}
