/** Saves a step of a session or a task, in one transaction, before anything acts on it. */

import type { Claim } from '@aiq/pool/leases';
import { admit } from '@aiq/pool/leases';
import type { PoolAccount } from '@aiq/pool/pool';
import { addEntry } from '@aiq/store/history';
import { holdsWorkspace, unlockWorkspace } from '@aiq/store/leases';
import type { Pending } from '@aiq/store/outbox';
import { addPending } from '@aiq/store/outbox';
import { occupy } from '@aiq/workspace/occupancy';
import type { Services } from './services.ts';

export interface Decision<State, Action> {
  state: State;
  /** The account to hold a lease on, and the workspace to hold the lock of. Null gives them up. */
  account: string | null;
  workspace: string | null;
  history: { type: string }[];
  actions: Action[];
}

/** `decide` sees the accounts as they are in that transaction, and saves the state itself. If it throws, nothing has changed. */
export function commit<State, Action>(
  { pool, events }: Pick<Services, 'pool' | 'events'>,
  claim: Claim,
  decide: (accounts: PoolAccount[], now: number) => Decision<State, Action>,
): { state: State; accounts: PoolAccount[]; pending: Pending<Action>[] } {
  const { db } = pool;
  const { owner } = claim;
  return admit(pool, claim, (accounts) => {
    const now = Date.now();
    const { state, account, workspace, history, actions } = decide(accounts, now);
    if (holdsWorkspace(db, owner) !== (workspace !== null)) {
      if (workspace === null) unlockWorkspace(db, owner);
      else occupy(db, workspace, owner);
      setImmediate(() => events.emit('workspace'));
    }
    for (const entry of history) addEntry(db, owner, now, entry);
    return { account, result: { state, accounts, pending: actions.map((action) => addPending(db, owner, action)) } };
  });
}
