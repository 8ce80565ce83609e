import type { Env } from '@aiq/os/env';
import { providerOf } from '@aiq/providers/registry';
import { deleteAccount, updateAccount } from '@aiq/store/accounts';
import { renameInHabits } from '@aiq/store/meta';
import { findBinary } from './clis.ts';
import { requireUnused } from './membership.ts';
import { withAccount } from './poll.ts';
import type { Pool } from './pool.ts';

/** Forgets an account, and deletes its home if aiq made it. The user's own homes and all shared data stay. */
export async function removeAccount(pool: Pool, id: string, env: Env): Promise<void> {
  const account = pool.db.transaction(() => {
    const found = requireUnused(pool, id, `\`aiq account disable ${id}\` moves work off it; remove it after that.`);
    // Keeps new work off the account while its home is taken down.
    updateAccount(pool.db, id, () => ({ enabled: false }));
    return found;
  });
  await withAccount(pool, id, async () => {
    const { home, owned, enabled } = account;
    const provider = providerOf(account.provider);
    const binary = findBinary(pool, provider.name, env) ?? provider.name;
    try {
      if (owned) await provider.removeHome({ binary, home, env: provider.environment(home, env) });
    } catch (error) {
      updateAccount(pool.db, id, () => ({ enabled }));
      throw error;
    }
    deleteAccount(pool.db, id);
    renameInHabits(pool.db, id, null);
  });
}
