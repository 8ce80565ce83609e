import { refusal, UserError } from '@aiq/core/errors';
import { changeAccountId } from '@aiq/store/accounts';
import type { Config } from '@aiq/store/config';
import { settingsOf } from '@aiq/store/config';
import { renameInHabits } from '@aiq/store/meta';
import { listedSessions } from '@aiq/store/sessions';
import { checkAccountName, requireFreeId, requireUnused } from './membership.ts';
import { withAccount } from './poll.ts';
import type { Pool, PoolAccount } from './pool.ts';

/** The tables of the config that say something of an account, as the file spells them. */
export const tablesNaming = ({ accounts, workspaces }: Config, id: string): string[] => [
  ...Object.keys(accounts).flatMap((key) => (key.toLowerCase() === id.toLowerCase() ? [`[accounts."${key}"]`] : [])),
  ...Object.entries(workspaces).flatMap(([folder, rule]) =>
    rule.accounts.includes(id) ? [`[workspaces.${JSON.stringify(folder)}]`] : [],
  ),
];

/** aiq does not edit the user's config, so the config has to know the new id first. */
function requireConfigFollows({ config, paths }: Pool, from: string, to: string): void {
  const [before, after] = [settingsOf(config, from), settingsOf(config, to)];
  const loosens = before.reservePct > after.reservePct || (after.extraUsage && !before.extraUsage);
  const lapsing = {
    ...config,
    accounts: loosens ? config.accounts : {},
    workspaces: Object.fromEntries(Object.entries(config.workspaces).filter(([, rule]) => !rule.accounts.includes(to))),
  };
  const tables = tablesNaming(lapsing, from);
  if (tables.length === 0) return;
  throw refusal(
    'bad-config',
    `${tables.join(' and ')} in ${paths.config} would stop applying. Change "${from}" to "${to}" there, then rename.`,
  );
}

/** The daemon holds a session's accounts in memory, so their ids cannot change under it. */
function requireNoSession({ db }: Pool, id: string): void {
  const user = listedSessions(db).find(
    ({ state }) =>
      state.endedAt === null && [state.route.account, state.route.preferred, state.route.avoided].includes(id),
  )?.state.id;
  if (user) throw new UserError(`Session ${user} is on ${id}. Rename the account after \`aiq long stop ${user}\`.`);
}

/** Gives an account another name, and returns its new id. Its home stays, since a keychain knows a login by its path. */
export async function renameAccount(pool: Pool, { id, provider }: PoolAccount, newName: string): Promise<string> {
  const name = newName.toLowerCase().startsWith(`${provider}/`) ? newName.slice(provider.length + 1) : newName;
  checkAccountName(name);
  const to = `${provider}/${name}`;
  if (to === id) return id;
  await withAccount(pool, id, async () =>
    pool.db.transaction(() => {
      requireFreeId(pool, to, id);
      requireConfigFollows(pool, id, to);
      requireNoSession(pool, id);
      requireUnused(pool, id, 'Rename it once that has ended.');
      changeAccountId(pool.db, id, { id: to, name });
      renameInHabits(pool.db, id, to);
    }),
  );
  return to;
}
