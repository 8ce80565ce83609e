/** A provider that the user did not name joins the pool only if its ordinary login can work. */

import { messageOf } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { Probe } from '@aiq/providers/provider';
import { PROVIDERS, providerOf } from '@aiq/providers/registry';
import { hasAccount } from '@aiq/store/accounts';
import { readMeta, writeMeta } from '@aiq/store/meta';
import { cliFor, findBinary, ordinaryHome } from './clis.ts';
import { adoptIfNone } from './membership.ts';
import { withAccount } from './poll.ts';
import type { Pool } from './pool.ts';
import { recordProbe } from './readings.ts';

async function adoptIfSignedIn(pool: Pool, name: string, env: Env): Promise<void> {
  if (hasAccount(pool.db, name) || !findBinary(pool, name, env)) return;
  const provider = providerOf(name);
  const home = ordinaryHome(pool, name, env);
  const stamp = () => `${home.dir} ${provider.loginStamp(home)}`;
  await withAccount(pool, `${name}/default`, async () => {
    // Asking takes a second, so the answer is kept. A sign-in changes the stamp, unless it goes to a keyring.
    const last = readMeta(pool.db, `no-login:${name}`);
    const at = Date.now();
    const isKnown = last?.stamp === stamp() && Math.abs(at - last.at) < pool.config.poll.interval_seconds * SECOND;
    if (isKnown || hasAccount(pool.db, name)) return;
    const probe = await provider
      .probe(cliFor(pool, { provider: name, home }, env))
      .catch((error): Probe => ({ login: 'unknown', problem: messageOf(error) }));
    if (probe.login === 'signed-out' || probe.login === 'metered')
      return writeMeta(pool.db, `no-login:${name}`, { stamp: stamp(), at });
    const account = adoptIfNone(pool, name, env);
    if (account) recordProbe(pool, account.id, probe, at, provider.loginStamp(home));
  });
}

/** Gives each of `auto.providers` that has no account its ordinary login, if that is a subscription. Returns those that have one. */
export async function adoptSignedIn(pool: Pool, env: Env): Promise<string[]> {
  const providers = pool.config.auto.providers.filter((name) => PROVIDERS.some((known) => known.name === name));
  await Promise.all(providers.map((provider) => adoptIfSignedIn(pool, provider, env)));
  return providers.filter((provider) => hasAccount(pool.db, provider));
}
