import type * as v from 'valibot';
import type { Daemon } from '../daemon.ts';

/** Something that a user can ask of the daemon, from the CLI or the dashboard alike. */
export interface Operation<Schema extends v.GenericSchema, Result> {
  input: Schema;
  run(daemon: Daemon, input: v.InferOutput<Schema>): Result | Promise<Result>;
}

export const operation = <Schema extends v.GenericSchema, Result>(
  input: Schema,
  run: Operation<Schema, Result>['run'],
): Operation<Schema, Result> => ({ input, run });
