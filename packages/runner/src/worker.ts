/** Runs a worker to its end, on one account after another for as long as a refusal has cost nothing. */

import { fstatSync } from 'node:fs';
import { isUserError, messageOf, refusal } from '@aiq/core/errors';
import { tierOn, windowsFor } from '@aiq/core/headroom';
import type { SignalOf } from '@aiq/core/signal';
import { isGuarded, withConsentKey } from '@aiq/core/spending/billing';
import { NEAR_PAID_USAGE } from '@aiq/core/spending/verdict';
import type { Need } from '@aiq/core/standing';
import type { CommandLine, Exit } from '@aiq/os/supervise';
import { release } from '@aiq/pool/leases';
import type { Pool, PoolAccount } from '@aiq/pool/pool';
import { removeScratch, scratchOf } from '@aiq/pool/reports';
import { chargeOf, unattendedCli } from '@aiq/pool/vetting';
import type { Cli } from '@aiq/providers/cli';
import { profileOf } from '@aiq/providers/profiles';
import { startWorker, writeOut } from './cli-process.ts';
import { deeper } from './environment.ts';
import { guardRun } from './guard.ts';
import { claimFor, commandOn, type EverydayLaunch, leaseOwnAccount, needOf } from './launch.ts';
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
  scratch: string;
  stdin: (() => StdinCopy) | null;
}

/** Far from its end, an account that cannot bill is followed by polls, and the CLI's output is left as it is. */
const METERED_FROM_PCT = 50;

async function runTry(pool: Pool, { cwd, poll }: Worker, { account, cli, command, need, scratch, stdin }: Try) {
  try {
    const nearEnd = windowsFor(account, need).some(({ usedPct }) => usedPct >= METERED_FROM_PCT);
    const metered = isGuarded(account, Date.now()) || (nearEnd && !account.extraUsage);
    const watch = await profileOf(account.provider).everyday.watch(cli, command, { cwd, scratch, metered });
    let stopped: string | undefined;
    let untouched = true;
    const guard = guardRun(pool, {
      account: account.id,
      load: need,
      reader: watch.reader,
      mayPay: false,
      poll,
      stop({ why }) {
        if (running.stop()) stopped = why;
      },
      hear({ signals = [] }) {
        untouched &&= !signals.some(({ type }) => type === 'answered');
      },
    });
    const running = startWorker(watch, { stdin, scratch, take: guard.take });
    const ending = await running.ended.finally(guard.close);
    const { failure } = guard.end(ending);
    return { ending, stopped, failure, untouched, settle: guard.settle };
  } finally {
    removeScratch(scratch);
  }
}

function refusalWords(failure: SignalOf<'turn-failed'> | undefined): string | undefined {
  if (failure?.cause === 'limit') return failure.needsCredits ? 'needs credits for this model' : 'is at its limit';
  if (failure?.cause !== 'signed-out') return undefined;
  return failure.loginUnread ? 'is signed out or locked' : 'is signed out';
}

export async function runWorker(pool: Pool, worker: Worker): Promise<Exit> {
  const { account: only, args, intent, cwd, waitMs, poll, say } = worker;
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
    const account = await leaseOwnAccount(pool, { claim, need, only, habits: [], waitUntil, poll }).catch(
      (error: unknown) => {
        throw atLimit && isUserError(error) && error.token === 'no-accounts'
          ? refusal('pool-exhausted', error.message)
          : error;
      },
    );
    const { id, provider } = account;
    const cli = unattendedCli(pool, account, env);
    const { reason, tier } = await chargeOf(pool, account, cli, { args: args ?? [], intent, cwd });
    if (reason) {
      need.obstacles[id] = { kind: 'billing', reason };
      continue;
    }
    if (tier !== null && tierOn(account, need) === null) {
      need.usualTiers = { ...need.usualTiers, [provider]: tier };
      // The model that would run has a cap of its own, which may change the choice.
      if (account.bench?.scope === tier || account.windows.some(({ scope }) => scope === tier)) continue;
    }

    const scratch = scratchOf(pool, `${process.pid}-${Date.now()}`);
    const command = await commandOn(pool, account, worker, {
      cli,
      worker: true,
      again: refusedBy.has(provider),
      need,
      scratch,
    });
    if (!command) continue;
    worker.onStart?.();
    const { ending, stopped, failure, untouched, settle } = await runTry(pool, worker, {
      account,
      cli,
      command,
      need,
      scratch,
      stdin,
    });
    try {
      pool.db.transaction(() => {
        // A keychain that only this process cannot open must not sign the account out for all.
        if (!failure?.loginUnread) settle();
        release(pool, claim.owner);
      });
    } catch (error) {
      // The answer matters more, and the lease ends with this process.
      say(`warning: could not record the worker's end: ${messageOf(error)}.`);
    }
    if (failure?.loginUnread) await poll(id, Date.now());
    const cause = refusalWords(failure);
    const harmless = untouched && !ending.seen && !ending.interrupted && !stopped;
    if (cause && harmless && (copy?.isWhole() ?? true)) {
      say(`${id} ${cause}, and did no work.`);
      // A short bench may be over before the other accounts have been tried.
      need.obstacles[id] = { kind: 'ruled-out', reason: cause.replace(/^is /, '') };
      refusedBy.add(provider);
      atLimit ||= failure?.cause === 'limit';
      continue;
    }

    if (ending.unseen.length > 0) await writeOut('stdout', ending.unseen);
    if (stopped) {
      const why = stopped === NEAR_PAID_USAGE ? withConsentKey(stopped, account) : stopped;
      throw refusal('pool-exhausted', `aiq stopped the worker on ${id}: ${why}. It may have changed files.`);
    }
    if (cause && !ending.interrupted) {
      const why = harmless ? `its input is over ${LARGEST_REPLAY / 1024 ** 2} MB` : 'it may have changed files';
      say(`${id} ${cause}. The worker is not run again, since ${why}.`);
    }
    return ending;
  }
}
