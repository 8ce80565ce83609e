/** What the user's commands do to a batch. */

import type { TaskView } from '@aiq/api/documents/tasks';
import { batchView } from '@aiq/api/documents/tasks';
import type { Checked } from '@aiq/api/operations';
import type { BatchCommand } from '@aiq/core/batch/protocol';
import { UserError } from '@aiq/core/errors';
import type { TaskStart } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import { portableEnv } from '@aiq/runner/environment';
import { batchSpec, insertBatch } from '@aiq/store/batches';
import { FIRST_CHECK_WAIT_MS, untilChanged } from '../../runtime/events.ts';
import type { Services } from '../../runtime/services.ts';
import { taskEnvFile } from '../environment.ts';
import type { Queue } from '../queue.ts';
import type { OpenBatch } from './engine.ts';
import { draftBatch } from './new-batch.ts';

export function batchOperations({ pool, events, userEnv }: Services, queue: Queue) {
  const { db, paths } = pool;
  const { batches } = queue;
  const viewOf = ({ batch }: OpenBatch): TaskView => batchView({ batch, goal: batchSpec(db, batch.id).goal });

  /** `env` becomes the batch's environment. */
  async function command(open: OpenBatch, order: BatchCommand, env: Env | null = null): Promise<TaskView> {
    const { id, end } = open.batch;
    // An approval is judged against the run as it would be now.
    if (order.type === 'approve') queue.pass();
    batches.dispatch(open, order);
    if (!open.batch.end && (env || end)) taskEnvFile(paths, id).write(portableEnv(env ?? userEnv));
    await queue.stopsIn(id);
    queue.pass();
    if (order.type === 'cancel') await untilChanged(events, () => open.batch.end !== null);
    return viewOf(open);
  }

  return {
    command,

    async add(
      start: TaskStart,
      request: Checked<'queue.add'>,
      env: Env,
    ): Promise<TaskView & { uncommitted: string[] }> {
      const { batch, items, uncommitted } = await draftBatch(pool, start, request, env);
      taskEnvFile(paths, batch.id).write(portableEnv(env));
      insertBatch(db, { batch, goal: request.goal }, items, request.plan);
      const open = batches.adopt(batch);
      queue.pass();
      await untilChanged(events, () => open.batch.busy !== 'start', FIRST_CHECK_WAIT_MS);
      const { started, halt } = open.batch;
      if (started || halt === null) return { ...viewOf(open), uncommitted };
      await command(open, { type: 'cancel' });
      throw new UserError(`No item was started. ${halt}`);
    },
  };
}
