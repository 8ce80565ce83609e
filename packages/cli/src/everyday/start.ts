/** What `aiq run` and the shims share. Nothing here touches `process.stdout` or starts a process before it must. */
import { writeSync } from 'node:fs';
import { refusal } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { CommandLine, Exit } from '@aiq/os/supervise';
import { findBinary, ordinaryHome, requireBinary } from '@aiq/pool/clis';
import { droppedVariables, otherServiceReason } from '@aiq/pool/diversions';
import { adoptIfNone } from '@aiq/pool/membership';
import type { Pool } from '@aiq/pool/pool';
import { profileOf } from '@aiq/providers/profiles';
import { deeper, depthOf } from '@aiq/runner/environment';
import type { EverydayLaunch } from '@aiq/runner/launch';
import type { Worker } from '@aiq/runner/worker';
import { type AccountRecord, listAccounts } from '@aiq/store/accounts';

export function say(message: string): void {
  try {
    writeSync(2, `aiq: ${message}\n`);
  } catch {
    // A closed or full stderr must not stop a launch.
  }
}

/** Those of `providers` that are installed, each with an account. Throws if none is. */
export function readyProviders(pool: Pool, providers: string[]): string[] {
  const installed = providers.filter((provider) => findBinary(pool, provider, pool.env));
  if (installed.length === 0) requireBinary(pool, providers[0] ?? '', pool.env);
  for (const provider of installed) adoptIfNone(pool, provider, pool.env);
  return installed;
}

/** Refuses to send the user's code to another service than they chose, and names the variables that the launch drops. */
export function vetVariables(
  providers: string[],
  accounts: Pick<AccountRecord, 'provider' | 'home'>[],
  env: Env,
): void {
  for (const provider of providers) {
    const reason = otherServiceReason(provider, env);
    if (reason)
      throw refusal('bad-config', `${reason}. Unset it to use your accounts, or run AIQ_BYPASS=1 ${provider}.`);
    const names = droppedVariables(provider, accounts, env).join(', ');
    if (names)
      say(`${provider} runs on a subscription, without ${names}. AIQ_BYPASS=1 ${provider} keeps your environment.`);
  }
}

export function launchIn(pool: Pool, wish: Omit<EverydayLaunch, 'cwd' | 'poll' | 'say'>): EverydayLaunch {
  vetVariables(wish.providers, listAccounts(pool.db), pool.env);
  return {
    ...wish,
    cwd: process.cwd(),
    say,
    poll: async (id, since) =>
      (await import('../commands/launch-poll.ts')).pollAccount(pool, id, pool.env, since, true),
  };
}

/** A command that runs no agent is refused only where something is plainly calling itself in a circle. */
export const DEEPEST_PLAIN = 100;

/** `binary` as the user would run it without aiq. An agent's own account is not where a sign-in should go. */
export function plainCommand(
  binary: string,
  provider: string,
  args: string[],
  env: Env,
  open: () => Pool,
): CommandLine {
  const command = { file: binary, args, env: deeper(env, DEEPEST_PLAIN) };
  if (depthOf(env) === 0) return command;
  const profile = profileOf(provider);
  const named = profile.ordinaryHome(env);
  const home = named.implicit ? named : ordinaryHome(open(), provider, env);
  return home.dir === named.dir ? command : { ...command, env: profile.environment(home, command.env) };
}

async function waitMs(text: string, source: string): Promise<number> {
  if (/^\s*(\d+(\.\d+)?)?\s*$/.test(text)) return Number(text) * SECOND;
  const ms = /^(\s*[\d.]+\s*[a-z]+)+\s*$/i.test(text) ? (await import('parse-duration')).default(text) : null;
  if (ms !== null) return ms;
  throw refusal('bad-flags', `${source} must be a time such as 600, 600s or 10m, not "${text}".`);
}

/** `wait` is the flag's value, which wins over the variable. */
export async function work(pool: Pool, worker: Omit<Worker, 'waitMs'>, wait?: string): Promise<Exit> {
  const ms = await waitMs(wait ?? pool.env.AIQ_WAIT ?? '', wait === undefined ? 'AIQ_WAIT' : '--wait');
  return (await import('@aiq/runner/worker')).runWorker(pool, { ...worker, waitMs: ms });
}

/** Ends this process as the CLI ended. */
export function endLike({ code, signal }: Exit): void {
  if (!signal) process.exit(code ?? 1);
  // Node itself ignores the one and opens its debugger on the other.
  if (signal !== 'SIGPIPE' && signal !== 'SIGUSR1') process.kill(process.pid, signal);
  process.exit(128 + process.getBuiltinModule('node:os').constants.signals[signal]);
}
