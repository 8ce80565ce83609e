/** Looks after every batch: steps it whenever its items' tasks have changed, and runs its actions. */

import type { BatchAction, BatchEffect, BatchEvent, BatchOutcome } from '@aiq/core/batch/protocol';
import type { Batch } from '@aiq/core/batch/state';
import { isHeld, itemTaskId } from '@aiq/core/batch/state';
import type { TaskEvent } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { batchById, itemTitle, openBatches } from '@aiq/store/batches';
import { createOutbox } from '../../runtime/outbox.ts';
import type { Services } from '../../runtime/services.ts';
import { taskEnvFile } from '../environment.ts';
import { openTaskLog } from '../task-log.ts';
import { createBatchActions } from './actions.ts';
import type { OpenBatch } from './engine.ts';
import { createBatchEngine } from './engine.ts';
import { createTrees } from './trees.ts';

/** What a batch needs of the queue. */
export interface ItemTasks {
  get(id: string): Task | undefined;
  /** Takes up a task that has just been saved. */
  track(task: Task): void;
  send(id: string, event: TaskEvent): void;
}

export type Batches = ReturnType<typeof createBatches>;

export function createBatches(services: Services, batches: Map<string, OpenBatch>, tasks: ItemTasks) {
  const { pool, events, retries } = services;
  const step = createBatchEngine(services, tasks.get);
  const perform = createBatchActions(services);
  const underWay = new Set<Promise<unknown>>();
  let closing = false;

  const outbox = createOutbox<OpenBatch, BatchAction, BatchOutcome>(services, {
    lanes: {},
    essential: [],
    perform(open, action, repeated) {
      const done = perform(open, action, repeated);
      underWay.add(done);
      return done.finally(() => underWay.delete(done));
    },
    conclude(open, _action, outcome, remove) {
      // An action stays in the outbox, for the next daemon, if this one could not act on its outcome.
      if (!outcome) remove();
      else if (!closing) dispatch(open, outcome, remove);
    },
  });

  function logSettled({ id }: Batch, effects: BatchEffect[]): void {
    const log = openTaskLog(services, id);
    for (const effect of effects) {
      if (effect.type !== 'settle') continue;
      const item = itemTitle(pool.db, id, effect.n);
      log.write(
        [`${effect.n}. ${item}: ${effect.state}`, effect.commit?.slice(0, 10), effect.reason].filter(Boolean).join(' '),
      );
    }
  }

  function dispatch(open: OpenBatch, event: BatchEvent, prepare?: () => void): void {
    const stepped = step(open, event, prepare);
    if (!stepped) return;
    const { batch } = open;
    if (batch.end) batches.delete(batch.id);
    else batches.set(batch.id, open);
    if (batch.end) taskEnvFile(pool.paths, batch.id).delete();
    if (batch.cancelling) open.abort.abort();
    else if (open.abort.signal.aborted) open.abort = new AbortController();
    for (const task of stepped.tasks) tasks.track(task);
    for (const action of stepped.pending) outbox.run(open, action);
    logSettled(batch, stepped.effects);
    events.emit('change');
    for (const effect of stepped.effects)
      if (effect.type === 'order') tasks.send(itemTaskId(batch.id, effect.n), effect.event);
  }

  function toOpen(batch: Batch): OpenBatch {
    const open: OpenBatch = {
      batch,
      abort: new AbortController(),
      trees: createTrees(services, batch, () => open.batch),
    };
    return open;
  }

  function find(id: string): OpenBatch | undefined {
    const ended = batches.has(id) ? undefined : batchById(pool.db, id)?.batch;
    return ended ? toOpen(ended) : batches.get(id);
  }

  const adopt = (batch: Batch): OpenBatch => batches.set(batch.id, toOpen(batch)).get(batch.id) as OpenBatch;

  return {
    find,
    adopt,
    dispatch,

    tick(): void {
      for (const open of closing ? [] : [...batches.values()])
        retries.attempt(`step batch ${open.batch.id}`, () => dispatch(open, { type: 'tick' }));
      const isAtWork = ({ batch }: OpenBatch) =>
        batch.busy !== null || (!isHeld(batch) && batch.slots.some((slot) => slot?.busy));
      services.wantAwake('batches', [...batches.values()].some(isAtWork));
    },

    recover(): void {
      for (const { batch } of openBatches(pool.db))
        if (adopt(batch).batch.cancelling) batches.get(batch.id)?.abort.abort();
      outbox.recover(find);
    },

    async close(): Promise<void> {
      closing = true;
      for (const { abort } of batches.values()) abort.abort();
      await Promise.all(underWay);
    },
  };
}
