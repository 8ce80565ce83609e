/** The operations on accounts. The command line calls the same functions itself, since they need no daemon. */

import type { Handlers } from '@aiq/api/operations';
import { setEnabled } from '@aiq/pool/membership';
import { pollAccounts } from '@aiq/pool/poll';
import { enabledAccounts, requireAccount } from '@aiq/pool/pool';
import type { Services } from './runtime/services.ts';

export const accountHandlers = ({ pool, events, userEnv }: Services): Handlers<'account'> => ({
  async 'account.poll'({ id }) {
    await pollAccounts(pool, id === null ? enabledAccounts(pool) : [requireAccount(pool, id)], userEnv);
    events.emit('accounts');
  },
  'account.set'({ id, enabled }) {
    setEnabled(pool, id, enabled);
    events.emit('accounts');
  },
});
