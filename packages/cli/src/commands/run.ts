import { isatty } from 'node:tty';
import { refusal } from '@aiq/core/errors';
import { type Intent, NO_INTENT } from '@aiq/core/intent';
import type { Exit } from '@aiq/os/supervise';
import { cliFor, requireBinary } from '@aiq/pool/clis';
import { type Pool, requireAccount } from '@aiq/pool/pool';
import { profileOf } from '@aiq/providers/profiles';
import { runAttached } from '@aiq/runner/cli-process';
import type { EverydayLaunch } from '@aiq/runner/launch';
import { env, open } from '../context.ts';
import { defaultProviders } from '../default-providers.ts';
import type { ModelOptions } from '../definitions/options.ts';
import { planEveryday } from '../everyday/interactive.ts';
import { endLike, launchIn, plainCommand, readyProviders, work } from '../everyday/start.ts';

export interface RunOptions extends ModelOptions {
  print?: string;
  providers?: string[];
  account?: string;
  yolo?: boolean;
  wait?: string;
}

const AUTO_TIER = 1;

async function interact(pool: Pool, launch: EverydayLaunch): Promise<Exit> {
  const { command, handOver } = await planEveryday(pool, launch, process.pid, false);
  return runAttached(command, handOver);
}

export async function runAuto(message: string | null, options: RunOptions): Promise<void> {
  const pool = open();
  const prompt = options.print ?? message;
  if (prompt?.trim() === '') throw refusal('bad-flags', 'The prompt is empty.');
  const names = [...new Set((options.providers ?? pool.config.auto.providers).map((name) => profileOf(name).name))];
  if (names.length === 0) throw refusal('bad-flags', 'There is no provider to choose from. Name one with --providers.');
  const tier = options.modelTier ?? AUTO_TIER;
  const permission = options.yolo || pool.config.auto.bypass ? 'bypass' : null;
  const intent: Intent = { ...NO_INTENT, permission, tier, effort: options.effort ?? null };
  const providers = options.providers ? readyProviders(pool, names) : await defaultProviders(pool);
  const launch = launchIn(pool, { providers, account: null, args: null, prompt, intent, tier });
  if (options.print === undefined) endLike(await interact(pool, launch));
  else endLike(await work(pool, { ...launch, replaysStdin: true }, options.wait));
}

export async function runNative(provider: string, args: string[], options: RunOptions): Promise<void> {
  const pool = open();
  const providers = readyProviders(pool, [provider]);
  const account = options.account === undefined ? null : requireAccount(pool, options.account, providers);
  const invocation = profileOf(provider).everyday.classify(args, { stdin: !isatty(0), stdout: !isatty(1) });
  if (invocation.kind === 'plain') {
    const command = plainCommand(requireBinary(pool, provider, env), provider, args, env, () => pool);
    return endLike(await runAttached(account ? { ...command, env: cliFor(pool, account, command.env).env } : command));
  }
  const intent: Intent = { ...NO_INTENT, tier: options.modelTier ?? null, effort: options.effort ?? null };
  const tier = invocation.tier ?? intent.tier;
  const launch = launchIn(pool, { providers, account: account?.id ?? null, args, prompt: null, intent, tier });
  if (invocation.kind === 'interactive') endLike(await interact(pool, launch));
  else endLike(await work(pool, { ...launch, replaysStdin: invocation.replaysStdin }, options.wait));
}
