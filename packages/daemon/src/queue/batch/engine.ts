/** Steps batches. The tasks of their items are made and ended in the same transaction. */

import { existsSync } from 'node:fs';
import { taskForItem } from '@aiq/core/batch/item-task';
import type { BatchAction, BatchEffect, BatchEvent, BatchWorld } from '@aiq/core/batch/protocol';
import type { Batch } from '@aiq/core/batch/state';
import { itemTaskId } from '@aiq/core/batch/state';
import { stepBatch } from '@aiq/core/batch/step';
import type { TaskEntry } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { addAnswer, saveBatch, settleItem, takeAnswers } from '@aiq/store/batches';
import { addEntry } from '@aiq/store/history';
import type { Pending } from '@aiq/store/outbox';
import { addPending } from '@aiq/store/outbox';
import { insertTask, isQueuePaused, saveTask, taskById } from '@aiq/store/tasks';
import type { Services } from '../../runtime/services.ts';
import type { Trees } from './trees.ts';
import { treePath } from './trees.ts';

/** A batch that the daemon is looking after. `batch` is what was last saved. */
export interface OpenBatch {
  batch: Batch;
  trees: Trees;
  /** Ends the commands that run for it. */
  abort: AbortController;
}

interface Stepped {
  effects: BatchEffect[];
  pending: Pending<BatchAction>[];
  /** The tasks that the step has written. */
  tasks: Task[];
}

export function createBatchEngine({ pool: { db, paths } }: Services, openTask: (id: string) => Task | undefined) {
  const taskOf = ({ id }: Batch, n: number) => openTask(itemTaskId(id, n)) ?? taskById(db, itemTaskId(id, n))?.task;

  function write(batch: Batch, effect: BatchEffect, { pending, tasks }: Stepped): void {
    const { id } = batch;
    if (effect.type === 'settle') settleItem(db, id, effect);
    else if (effect.type === 'answer') {
      const entry: TaskEntry = { type: 'task-command', command: 'answer', detail: effect.text };
      addEntry(db, itemTaskId(id, effect.n), Date.now(), entry);
      addAnswer(db, id, effect.n, effect.text);
    } else if (effect.type === 'begin') {
      const earlier = taskOf(batch, effect.n);
      const task = taskForItem(batch, effect, treePath(paths, id, effect.slot), earlier, takeAnswers(db, id, effect.n));
      if (earlier) saveTask(db, task);
      else insertTask(db, { task, goal: '' });
      tasks.push(task);
    } else if (effect.type === 'dismiss') {
      const halted = taskOf(batch, effect.n);
      const task: Task | undefined = halted && {
        ...halted,
        end: { kind: 'cancelled', at: Date.now(), reason: 'Its item is parked.' },
      };
      if (task) saveTask(db, task);
      if (task) tasks.push(task);
    } else if (effect.type !== 'order') pending.push(addPending(db, id, effect));
  }

  /** `prepare` runs in the same transaction. A step that changes nothing is not saved. */
  return (open: OpenBatch, event: BatchEvent, prepare?: () => void): Stepped | null => {
    const world: BatchWorld = {
      now: Date.now(),
      queuePaused: isQueuePaused(db),
      taskOf: (n) => taskOf(open.batch, n),
      hasWorktree: ({ workspace }) => existsSync(workspace),
    };
    const { batch, effects } = stepBatch(open.batch, event, world);
    if (!prepare && effects.length === 0 && JSON.stringify(batch) === JSON.stringify(open.batch)) return null;
    const stepped: Stepped = { effects, pending: [], tasks: [] };
    function save(): void {
      prepare?.();
      saveBatch(db, batch);
      for (const effect of effects) write(batch, effect, stepped);
    }
    // After a power cut the database must not be behind the branch, or think a worktree to hold an earlier item.
    const isFinal = effects.some(({ type }) => type === 'prepare' || type === 'publish' || type === 'clean');
    if (isFinal) db.durably(() => db.transaction(save));
    else db.transaction(save);
    open.batch = batch;
    return stepped;
  };
}
