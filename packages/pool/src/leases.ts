import type { LeaseKind } from '@aiq/core/account';
import { isAlive, type ProcessId } from '@aiq/os/process-identity';
import { deleteLease, listLeases, saveLease } from '@aiq/store/leases';
import { type Pool, type PoolAccount, poolAccounts } from './pool.ts';
import { takeReports } from './reports.ts';

export interface Claim {
  owner: string;
  kind: LeaseKind;
  /** The process whose death frees the lease. Without one, it lasts until the owner's next `admit` or its `release`. */
  process?: ProcessId;
}

/**
 * The one way in for work of any kind. `choose` sees the accounts and names the one to lease, or none, in the same
 * transaction that takes the lease, so no two callers can decide on the same figures.
 */
export function admit<T>(
  pool: Pool,
  claim: Claim,
  choose: (accounts: PoolAccount[]) => { account: string | null; result: T },
): T {
  const { db } = pool;
  return db.transaction(() => {
    const { owner, kind, process = null } = claim;
    const accounts = poolAccounts(pool);
    const { account, result } = choose(accounts);
    const held = listLeases(db).find((lease) => lease.owner === owner);
    if (account === null || !accounts.some(({ id }) => id === account)) deleteLease(db, owner);
    else if (held?.account !== account) saveLease(db, { owner, account, kind, process, since: Date.now() });
    return result;
  });
}

export const release = ({ db }: Pool, owner: string): void => deleteLease(db, owner);

/** Frees the leases of processes that have died, and takes in what interactive launches have reported. */
export function reapLeases(pool: Pool): void {
  for (const lease of listLeases(pool.db)) {
    const ended = lease.process !== null && !isAlive(lease.process);
    if (lease.kind === 'interactive') takeReports(pool, lease, ended);
    if (ended) deleteLease(pool.db, lease.owner);
  }
}
