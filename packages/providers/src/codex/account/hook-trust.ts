/**
 * Codex trusts a home's hook under that home's path. On another account it would ask for a review again, and
 * `codex exec` would skip the hook with no word. Only Codex can hash a hook, so its answers are kept.
 */

import { basename, dirname, join } from 'node:path';
import { DAY } from '@aiq/core/time';
import { realPath, replaceFile, statOf } from '@aiq/os/files';
import { readRange } from '@aiq/os/tail';
import type { Cli } from '../../cli.ts';
import { readRecord } from '../../records.ts';
import { codexExecutable } from '../executable.ts';
import type { Table } from '../inline-toml.ts';
import { carryHookConsent } from '../long/consent.ts';
import { tableAt } from '../overrides.ts';
import { readToml } from './billing.ts';

async function listHooks(cli: Cli, flags: string[]) {
  const [{ withAppServer }, long] = await Promise.all([import('../app-server.ts'), import('../long/prepare.ts')]);
  return withAppServer(cli, { flags }, (call) => long.listHooks(call, '/'));
}

/** What `ask` gave for this Codex and these `facts`, by way of `file`. It asks daily, since a wrapper hides an update. */
async function remembered(cli: Cli, file: string, facts: unknown, ask: () => Promise<Table>): Promise<Table> {
  const program = statOf(codexExecutable(cli).file);
  const stamp = JSON.stringify([program?.size, program?.mtimeMs, Math.floor(Date.now() / DAY), facts]);
  const known = readRecord(file);
  if (known.stamp === stamp) return tableAt(known, 'state');
  const state = await ask();
  replaceFile(file, JSON.stringify({ stamp, state }));
  return state;
}

/** The entries of `hooks.state` that give an added account the user's choices about the hooks that it shares. */
export async function carriedHookState(cli: Cli): Promise<Table> {
  const { home } = cli;
  if (home.dir === home.shared) return {};
  const config = readToml(join(home.dir, 'config.toml'));
  const homeDirs = [...new Set([realPath(home.dir), home.dir])];
  const sources = Object.keys(tableAt(config, 'hooks', 'state')).map((key) => key.replace(/(:[^:]*){3}$/, ''));
  const isShared = (source: string) => realPath(source) === realPath(join(home.dir, basename(source)));
  const dirs = [...new Set(sources.filter(isShared).map(dirname))].filter((dir) => !homeDirs.includes(dir));
  if (dirs.length === 0) return {};
  const facts = [config.hooks, String(readRange(join(home.dir, 'hooks.json'), 0, Infinity))];
  return remembered(cli, join(home.dir, '.aiq-hook-trust.json'), facts, async () => {
    const ledgers = [homeDirs, dirs].map((each) => ({ dirs: each, config }));
    return carryHookConsent(await listHooks(cli, []), homeDirs, ledgers).state;
  });
}

/** The entries of `hooks.state` that trust the hooks in `flags`, which are aiq's own. `file` keeps them. */
export const ownHookState = (cli: Cli, flags: string[], file: string): Promise<Table> =>
  remembered(cli, file, flags, async () => {
    // A Codex that is too old for them, or a policy that forbids them, gives none.
    const own = (await listHooks(cli, flags).catch(() => [])).filter(({ source }) => source === 'sessionFlags');
    return Object.fromEntries(own.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  });
