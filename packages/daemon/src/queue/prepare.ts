import { RESULT_SCHEMA } from '@aiq/core/task/result';
import type { Seat, Task } from '@aiq/core/task/state';
import { cliFor, modelsFor } from '@aiq/pool/clis';
import { type Pool, requireAccount } from '@aiq/pool/pool';
import type { HeadlessRequest, HeadlessRun } from '@aiq/providers/headless';
import type { Env } from '@aiq/providers/provider';
import { providerOf } from '@aiq/providers/registry';
import { customCommand, customRun, isProvider } from './custom-tool.ts';

/** The process that would run a milestone of `task` on a seat. Starts nothing, and throws if it could not start. */
export async function prepareRun(
  pool: Pool,
  { workspace, intent, until }: Task,
  seat: Seat,
  { env, ...request }: { env: Env } & Pick<HeadlessRequest, 'dir' | 'prompt' | 'conversation'>,
): Promise<HeadlessRun> {
  if (!isProvider(seat.tool)) return customRun(customCommand(pool, seat.tool, workspace, env), env, request);
  const account = requireAccount(pool, seat.account);
  return providerOf(seat.tool).headless.prepare({
    ...request,
    cli: cliFor(pool, account, env),
    cwd: workspace,
    intent,
    models: modelsFor(pool, account),
    check: until,
    schema: RESULT_SCHEMA,
  });
}
