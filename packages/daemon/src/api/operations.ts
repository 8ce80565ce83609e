import { isUserError, messageOf, type RefusalToken, refusal } from '@aiq/core/errors';
import { storageProblem } from '@aiq/store/storage-problem';
import * as v from 'valibot';
import type { Daemon } from '../daemon.ts';
import { queueOperations } from '../queue/operations.ts';
import { sessionOperations } from '../sessions/operations.ts';
import { webOperations } from '../web/operations.ts';
import { type Operation, operation } from './operation.ts';
import { API_VERSION, type DaemonStatus } from './protocol.ts';

const OPERATIONS = {
  'daemon.status': operation(
    v.object({}),
    ({ url }): DaemonStatus => ({ version: API_VERSION, pid: process.pid, url }),
  ),
  'daemon.stop': operation(v.object({}), (daemon) => {
    daemon.stop('user');
    return null;
  }),
  ...sessionOperations,
  ...queueOperations,
  ...webOperations,
};

export type OperationName = keyof typeof OPERATIONS;
export type Input<Name extends OperationName> = v.InferInput<(typeof OPERATIONS)[Name]['input']>;
export type Result<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]['run']>>;

/** Checks `input` and runs the operation. */
export async function perform(daemon: Daemon, name: string, input: unknown): Promise<unknown> {
  if (!Object.hasOwn(OPERATIONS, name)) throw refusal('bad-flags', `The daemon has no operation "${name}".`);
  const found = OPERATIONS[name as OperationName] as Operation<v.GenericSchema, unknown>;
  const parsed = v.safeParse(found.input, input, { abortEarly: true });
  if (!parsed.success)
    throw refusal('bad-flags', `Bad ${v.getDotPath(parsed.issues[0]) ?? 'input'}: ${parsed.issues[0].message}.`);
  if (!name.startsWith('daemon.')) daemon.refresh();
  return (await found.run(daemon, parsed.output)) ?? null;
}

/** What to tell the caller of an operation that threw. */
export function failureOf({ pool, log }: Daemon, error: unknown): { error: string; token?: RefusalToken | undefined } {
  if (isUserError(error)) return { error: error.message, token: error.token };
  log.error({ err: error }, 'an operation failed');
  return {
    error:
      storageProblem(error, pool.paths.database) ??
      `The daemon failed: ${messageOf(error)}. Its log is in ${pool.paths.logs}.`,
  };
}
