/** Runs the operations of the API, for the socket and the dashboard alike. */

import type { Handlers, OperationName } from '@aiq/api/operations';
import { INPUTS } from '@aiq/api/operations';
import type { RefusalToken } from '@aiq/core/errors';
import { isUserError, messageOf, refusal } from '@aiq/core/errors';
import { storageProblem } from '@aiq/store/storage-problem';
import * as v from 'valibot';
import type { Services } from './runtime/services.ts';

/** For a fault that nothing a user types can cause. */
const MALFORMED = 'The daemon does not understand the request. It may come from another version of aiq.';

export type Operations = ReturnType<typeof createOperations>;

/** `refresh` takes in what other processes have changed in the database and the config. */
export function createOperations({ pool, log }: Services, handlers: Handlers, refresh: () => void) {
  return {
    refresh,

    async perform(name: string, input: unknown): Promise<unknown> {
      if (!Object.hasOwn(INPUTS, name)) throw refusal('bad-flags', `The daemon has no operation "${name}".`);
      const parsed = v.safeParse(INPUTS[name as OperationName], input, { abortEarly: true, message: MALFORMED });
      if (!parsed.success)
        throw refusal(
          'bad-flags',
          parsed.issues[0].message.replace(/^./, (first) => first.toUpperCase()),
        );
      if (!name.startsWith('daemon.')) refresh();
      return (await handlers[name as OperationName](parsed.output as never)) ?? null;
    },

    /** What to tell the caller of an operation that threw. */
    failureOf(error: unknown): { error: string; token?: RefusalToken | undefined } {
      if (isUserError(error)) return { error: error.message, token: error.token };
      log.error({ err: error }, 'an operation failed');
      const unexplained = `The daemon failed: ${messageOf(error)}. Its log is in ${pool.paths.logs}.`;
      return { error: storageProblem(error, pool.paths.database) ?? unexplained };
    },
  };
}
