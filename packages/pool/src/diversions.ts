/** The variables of the user's that a launch on an account goes without. */

import type { Env } from '@aiq/os/env';
import { profileOf } from '@aiq/providers/profiles';
import type { AccountRecord } from '@aiq/store/accounts';

/** Those that every one of the provider's `accounts` drops. A key that one of them signs in with is meant to be there. */
export function droppedVariables(
  provider: string,
  accounts: Pick<AccountRecord, 'provider' | 'home'>[],
  env: Env,
): string[] {
  const profile = profileOf(provider);
  const own = accounts.filter((account) => account.provider === provider);
  let names = own.length > 0 ? Object.keys(profile.outside(env)).filter((name) => env[name]) : [];
  for (const { home } of own) {
    if (names.length === 0) break;
    const kept = profile.environment(home, env);
    names = names.filter((name) => !kept[name]);
  }
  return names;
}

/** Why no account of the provider may take work under `env`: the user means their code to go somewhere else. */
export function otherServiceReason(provider: string, env: Env): string | undefined {
  const { label, serviceVariable } = profileOf(provider);
  const name = serviceVariable?.(env);
  return name && `${name} sends ${label} to another service, and aiq would send your code to a subscription instead`;
}
