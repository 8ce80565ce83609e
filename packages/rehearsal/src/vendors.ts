import { claude } from './claude/vendor.ts';
import { codex } from './codex/vendor.ts';
import type { Vendor } from './vendor.ts';

/** By provider name, which is also the CLI's command. */
export const VENDORS = { claude, codex } satisfies Record<string, Vendor>;

export type Provider = keyof typeof VENDORS;

export const PROVIDERS = Object.keys(VENDORS) as Provider[];

/** Splits an account's id, such as `claude/a`. */
export function parseAccount(id: string): { provider: Provider; name: string } {
  const [prefix, name] = id.split('/');
  const provider = PROVIDERS.find((known) => known === prefix);
  if (!provider || !name) throw new Error(`no stand-in plays the account ${id}`);
  return { provider, name };
}
