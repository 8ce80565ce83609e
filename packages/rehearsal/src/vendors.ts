import { claude } from './claude/vendor.ts';
import { codex } from './codex/vendor.ts';
import { gemini } from './gemini/vendor.ts';
import type { Vendor } from './vendor.ts';

/** By provider name, which is also the CLI's command. */
export const VENDORS = { claude, codex, gemini } satisfies Record<string, Vendor>;

export type VendorName = keyof typeof VENDORS;

export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];

export type Provider = Exclude<VendorName, 'gemini'>;

/** The vendors whose CLIs can carry a long session, and so take part in `aiq rehearse`. */
export const PROVIDERS: Provider[] = ['claude', 'codex'];

/** Splits an account's id, such as `claude/a`. */
export function parseAccount(id: string): { provider: VendorName; name: string } {
  const [prefix, name] = id.split('/');
  const provider = VENDOR_NAMES.find((known) => known === prefix);
  if (!provider || !name) throw new Error(`no stand-in plays the account ${id}`);
  return { provider, name };
}
