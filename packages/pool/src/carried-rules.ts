/** The user's prohibitions, for work that may move from one provider to another. */

import { spawnSync } from 'node:child_process';
import type { Intent } from '@aiq/core/intent';
import type { Obstacle } from '@aiq/core/standing';
import type { Env } from '@aiq/os/env';
import type { Prohibition } from '@aiq/providers/prohibitions';
import { PROVIDERS } from '@aiq/providers/registry';
import { listAccounts } from '@aiq/store/accounts';
import { ordinaryHome } from './clis.ts';
import type { Pool } from './pool.ts';

export interface RuledWork {
  /** The providers whose rules the user expects to hold. */
  sources: string[];
  cwd: string;
  env: Env;
  intent: Intent;
  /** Native arguments, by provider. */
  args?: Record<string, string[]>;
}

/** A sandbox would keep git itself from such a file, and then `git add` and `git stash` fail. */
const hidesTracked = (rule: Prohibition, cwd: string, env: Env): boolean =>
  rule.kind === 'read' &&
  spawnSync('git', ['-c', 'core.fsmonitor=', 'ls-files', '--', `:(glob)${rule.pattern}`], { cwd, env }).stdout?.length >
    0;

/** The other providers' rules that `tool` enforces, and a phrase about the first one that it cannot. */
export function rulesFor(pool: Pool, tool: string, work: RuledWork): { carried: Prohibition[]; lost: string | null } {
  const { sources, cwd, env, intent, args } = work;
  const inUse = listAccounts(pool.db).map(({ provider }) => provider);
  const rules = PROVIDERS.filter(({ name }) => name !== tool && sources.includes(name) && inUse.includes(name)).flatMap(
    ({ name, prohibitions }) => prohibitions?.read(ordinaryHome(pool, name, env), cwd, args?.[name] ?? [], env) ?? [],
  );
  const target = PROVIDERS.find(({ name }) => name === tool)?.prohibitions;
  const carried = rules.filter((rule) => target?.keeps(rule, intent) && !hidesTracked(rule, cwd, env));
  const lost = rules.find((rule) => !carried.includes(rule));
  return { carried, lost: lost ? `it cannot enforce ${lost.rule} in ${lost.source}` : null };
}

/** Keeps a session from a provider that would lose a rule, unless the user names that provider. */
export const lostRuleObstacle = (lost: string): Obstacle => ({
  kind: 'ruled-out',
  reason: `${lost}, so it is used only if --providers names it`,
});
