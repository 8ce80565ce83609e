import type { Table } from '../inline-toml.ts';
import { tableAt } from '../overrides.ts';

/** A home's config, where Codex records what the user agreed to. `dirs` are the paths that the home goes by. */
export interface Ledger {
  dirs: string[];
  config: Table;
}

export interface ListedHook {
  key: string;
  currentHash: string;
  trustStatus: string;
  enabled: boolean;
}

type HookState = { trusted_hash?: string; enabled?: false };

/** Codex keys a home's own hooks by the home's path, so one linked file has another key in each home. */
function recordsOf(key: string, homeDirs: string[], ledger: Ledger): Table[] {
  const dir = homeDirs.find((path) => key.startsWith(`${path}/`));
  const keys = dir ? ledger.dirs.map((path) => path + key.slice(dir.length)) : [key];
  return keys.map((name) => tableAt(ledger.config, 'hooks', 'state', name));
}

/**
 * What the user's choices on other homes add to those on the home at `homeDirs`, and the hooks that would still need
 * their review. That home's own ledgers come first, and so its own choice wins.
 */
export function carryHookConsent(hooks: ListedHook[], homeDirs: string[], ledgers: Ledger[]) {
  const state: Record<string, HookState> = {};
  const unreviewed: string[] = [];
  for (const { key, currentHash, trustStatus, enabled } of hooks) {
    if (trustStatus === 'managed') continue;
    const records = ledgers.flatMap((ledger) => recordsOf(key, homeDirs, ledger));
    const switched = records.find((record) => typeof record.enabled === 'boolean');
    if (!enabled || switched?.enabled === false) state[key] = { enabled: false };
    if (trustStatus === 'trusted') continue;
    // Codex asks for the review of a disabled hook too.
    if (!records.some((record) => record.trusted_hash === currentHash)) unreviewed.push(key);
    else state[key] = { ...state[key], trusted_hash: currentHash };
  }
  return { state, unreviewed };
}

/** The first verdict on one of `folders`, which are in the order that Codex looks them up. */
export function folderVerdict(config: Table, folders: string[]): { folder: string; trusted: boolean } | null {
  for (const folder of folders) {
    const level = tableAt(config, 'projects', folder).trust_level;
    if (level) return { folder, trusted: level === 'trusted' };
  }
  return null;
}
