/** The queue's operations, each for a task or for a batch. */

import { viewById } from '@aiq/api/documents/tasks';
import type { Handlers } from '@aiq/api/operations';
import { itemOf } from '@aiq/core/batch/state';
import { UserError } from '@aiq/core/errors';
import { flaggedPermission } from '@aiq/core/intent';
import type { TaskCommand, TaskEntry } from '@aiq/core/task/protocol';
import { newTask } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import { LAUNCH_VARIABLE } from '@aiq/os/process-identity';
import { confinable, requireConfinement } from '@aiq/runner/confinement';
import { depthOf } from '@aiq/runner/environment';
import { requireItem } from '@aiq/store/batches';
import { addEntry } from '@aiq/store/history';
import type { Services } from '../runtime/services.ts';
import { batchOperations } from './batch/operations.ts';
import { draftTask, isBatchRequest } from './new-task.ts';
import type { Queue } from './queue.ts';
import { undoTask } from './undo.ts';

/** Enough to remind the user of what they had not committed. */
const MOST_KEPT_FILES = 50;

export function queueHandlers(services: Services, queue: Queue): Handlers<'queue'> {
  const { pool, userEnv } = services;
  const batches = batchOperations(services, queue);

  function command(id: string, order: TaskCommand, item: string | number | null = null, env: Env | null = null) {
    const batch = queue.batches.find(id);
    if (batch) {
      const n = typeof item === 'string' ? requireItem(pool.db, id, item) : item;
      return batches.command(batch, { ...order, ...{ item: n } }, env);
    }
    if (item !== null) throw new UserError(`Task ${id} is no batch, so it has no items.`);
    if (itemOf(id)) throw new UserError(`${id} is an item. Give the command to its batch.`);
    return queue.command(id, order, env);
  }

  return {
    async 'queue.add'(request) {
      const env = request.env ?? userEnv;
      const { start, leftOut } = draftTask(pool, request, env);
      if (request.sandbox) await requireConfinement(start.tools, env);
      const added = isBatchRequest(request)
        ? batches.add(start, request, env)
        : queue.add({ goal: request.goal, task: newTask(start, Date.now()) }, env);
      const task = { uncommitted: [], ...(await added), left_out: leftOut };
      const entry: TaskEntry = { type: 'task-added', leftOut, uncommitted: task.uncommitted.slice(0, MOST_KEPT_FILES) };
      if (leftOut.length + task.uncommitted.length > 0) addEntry(pool.db, task.id, Date.now(), entry);
      return task;
    },
    'queue.approve'({ id, run, env }) {
      if (env && (env[LAUNCH_VARIABLE] || depthOf(env) > 0))
        throw new UserError('An agent that aiq started cannot approve a run. Approve it from your own terminal.');
      return command(id, { type: 'approve', run });
    },
    'queue.decline'({ id, run }) {
      if (run !== null && viewById(pool.db, id, Date.now())?.approval?.run !== run)
        throw new UserError('That run no longer waits, so nothing was declined.');
      return command(id, { type: 'decline' });
    },
    'queue.answer'({ id, item, milestones, text }) {
      if (milestones !== null && queue.find(id)?.milestones !== milestones)
        throw new UserError('The task has gone on since that question, so the answer was not sent.');
      return command(id, { type: 'answer', text }, item);
    },
    'queue.pause': ({ id, finish }) =>
      id === null ? queue.setPaused(true, !finish) : command(id, { type: 'pause', finish }),
    'queue.resume': ({ id }) => (id === null ? queue.setPaused(false, false) : command(id, { type: 'resume' })),
    async 'queue.retry'({ id, item, env, ...flags }) {
      const tools = (queue.batches.find(id)?.batch.task ?? queue.find(id))?.tools ?? [];
      if (flags.sandbox) await requireConfinement(confinable(tools), env ?? userEnv);
      return command(id, { type: 'retry', permission: flaggedPermission(flags) ?? undefined }, item, env);
    },
    'queue.cancel': ({ id }) => command(id, { type: 'cancel' }),
    'queue.undo'(request) {
      const branch = queue.batches.find(request.id)?.batch.branch;
      if (branch)
        throw new UserError(`A batch changes nothing in your checkout. To drop its work, delete the branch ${branch}.`);
      return undoTask(services, () => queue.find(request.id), request);
    },
  };
}
