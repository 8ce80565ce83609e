/** The account that a workspace's interactive launches keep to, one for each provider. */
import type { Habit } from '@aiq/store/meta';
import { readMeta, writeMeta } from '@aiq/store/meta';
import type { Pool } from './pool.ts';

const providerIn = (accountId: string): string => accountId.slice(0, accountId.indexOf('/'));

export const habitsOf = ({ db }: Pool, workspace: string): Record<string, Habit> =>
  readMeta(db, `sticky:${workspace}`) ?? {};

function changeHabit(pool: Pool, workspace: string, provider: string, change: Habit): void {
  pool.db.transaction(() => {
    const habits = habitsOf(pool, workspace);
    writeMeta(pool.db, `sticky:${workspace}`, { ...habits, [provider]: { ...habits[provider], ...change } });
  });
}

export const rememberAccount = (pool: Pool, workspace: string, accountId: string): void =>
  changeHabit(pool, workspace, providerIn(accountId), { last: accountId });

/** The workspace uses this account whenever it is under `switch_pct`, and comes back to it after a reset. */
export const pinAccount = (pool: Pool, workspace: string, accountId: string): void =>
  changeHabit(pool, workspace, providerIn(accountId), { pinned: accountId });

/** The ids of the accounts that are pinned in the workspace. */
export const pinsOf = (pool: Pool, workspace: string): string[] =>
  Object.values(habitsOf(pool, workspace)).flatMap(({ pinned }) => pinned ?? []);

/** Takes out the workspace's pin for one provider, or for all, and returns the ids that were pinned. */
export function unpin(pool: Pool, workspace: string, provider?: string): string[] {
  const ids = pinsOf(pool, workspace).filter((id) => provider === undefined || providerIn(id) === provider);
  for (const id of ids) changeHabit(pool, workspace, providerIn(id), { pinned: undefined, last: undefined });
  return ids;
}
