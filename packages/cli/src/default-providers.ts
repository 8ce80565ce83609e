import { refusal } from '@aiq/core/errors';
import { findBinary, requireBinary } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import { hasAccount } from '@aiq/store/accounts';

/** Those of `auto.providers` that are installed and have an account, or a login to adopt. Throws if there is none. */
export async function defaultProviders(pool: Pool): Promise<string[]> {
  const { providers } = pool.config.auto;
  const installed = providers.filter((provider) => findBinary(pool, provider, pool.env));
  if (installed.length === 0) requireBinary(pool, providers[0] ?? '', pool.env);
  const ready = () => installed.filter((name) => hasAccount(pool.db, name));
  if (ready().length < installed.length)
    await (await import('./commands/launch-adopt.ts')).adoptSignedIn(pool, pool.env);
  if (ready().length > 0) return ready();
  throw refusal(
    'no-accounts',
    `No subscription is signed in on ${installed.join(' or ')}. \`aiq account add\` adds one.`,
  );
}
