/** `aiq run --sandbox`. It is apart from `aiq run`, which would start more slowly with all that a sandbox loads. */

import { isatty } from 'node:tty';
import { isUserError, refusal } from '@aiq/core/errors';
import { flaggedPermission, type Intent, NO_INTENT } from '@aiq/core/intent';
import { type Pool, requireAccount } from '@aiq/pool/pool';
import { sandboxFor } from '@aiq/pool/sandbox/policy';
import { profileOf } from '@aiq/providers/profiles';
import { providerOf } from '@aiq/providers/registry';
import { runAttached } from '@aiq/runner/cli-process';
import { confinable, requireConfinement } from '@aiq/runner/confinement';
import type { EverydayLaunch } from '@aiq/runner/launch';
import { workspaceOf } from '@aiq/workspace/locate';
import { open } from '../context.ts';
import { defaultProviders } from '../default-providers.ts';
import { planEveryday } from '../everyday/interactive.ts';
import { endLike, launchIn, readyProviders, work } from '../everyday/start.ts';
import type { RunOptions } from './run.ts';

type Wish = { provider: string; args: string[] } | { provider: null; prompt: string | null };

const confinement =
  (pool: Pool, intent: Intent): EverydayLaunch['adapt'] =>
  async (provider, cli, command, place) => {
    const sandbox = await sandboxFor(pool, intent, {
      workspace: workspaceOf(place.cwd),
      cwd: place.cwd,
      env: pool.env,
    });
    const { confine } = providerOf(provider);
    if (!confine || !sandbox) throw new Error(`${provider} was chosen for a sandbox that it cannot give`);
    return confine(cli, command, sandbox, place).catch((error: unknown) => {
      if (!isUserError(error) || error.token === 'bad-flags') throw error;
      return { kind: 'ruled-out', reason: error.message.replace(/\.$/, '') };
    });
  };

export async function runSandboxed(wish: Wish, options: RunOptions & { sandbox?: boolean }): Promise<void> {
  const pool = open();
  const tier = options.modelTier ?? (wish.provider === null ? 1 : null);
  const intent: Intent = { ...NO_INTENT, permission: flaggedPermission(options), tier, effort: options.effort ?? null };
  const named = wish.provider === null ? options.providers?.map((name) => profileOf(name).name) : [wish.provider];
  const names = named ?? confinable(await defaultProviders(pool));
  await requireConfinement(names, pool.env);
  const providers = readyProviders(pool, names);
  const [args, prompt] = wish.provider === null ? [null, options.print ?? wish.prompt] : [wish.args, null];
  if (prompt?.trim() === '') throw refusal('bad-flags', 'The prompt is empty.');
  const call =
    wish.provider === null
      ? ({ kind: options.print === undefined ? 'interactive' : 'worker', tier, replaysStdin: true } as const)
      : profileOf(wish.provider).everyday.classify(wish.args, { stdin: !isatty(0), stdout: !isatty(1) });
  if (call.kind === 'plain')
    throw refusal('bad-flags', 'These arguments start no agent, so there is nothing for --sandbox to confine.');
  const account = options.account === undefined ? null : requireAccount(pool, options.account, providers).id;
  const launch = launchIn(pool, {
    providers,
    account,
    args,
    prompt,
    intent,
    tier: call.tier ?? tier,
    adapt: confinement(pool, intent),
  });
  if (call.kind === 'worker')
    return endLike(await work(pool, { ...launch, replaysStdin: call.replaysStdin }, options.wait));
  const { command, handOver } = await planEveryday(pool, launch, process.pid, false);
  endLike(await runAttached(command, handOver));
}
