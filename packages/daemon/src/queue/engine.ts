/** Steps tasks against the world as the daemon knows it. */

import { existsSync } from 'node:fs';
import { isHeld, itemOf } from '@aiq/core/batch/state';
import type { View } from '@aiq/core/task/lines';
import type { TaskEffect, TaskEvent, TaskWorld, Vetting } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { ruledFolder } from '@aiq/core/task/state';
import { stepTask } from '@aiq/core/task/step';
import type { PoolAccount } from '@aiq/pool/pool';
import { workerRules } from '@aiq/pool/routing';
import { allowedAccounts } from '@aiq/pool/workspace-rules';
import { addRun, endRun } from '@aiq/store/batch-runs';
import { isQueuePaused, saveTask } from '@aiq/store/tasks';
import { occupantOf } from '@aiq/workspace/occupancy';
import { commit } from '../runtime/commit.ts';
import type { Services } from '../runtime/services.ts';
import type { OpenBatch } from './batch/engine.ts';
import { candidatesFor } from './candidates.ts';

/** A task that the daemon is looking after. `task` is what was last saved. */
export interface OpenTask {
  task: Task;
  vetted: Record<string, Vetting>;
}

/** The effects that go through the outbox. The others are decided again after a crash. */
export type TaskAction = Extract<TaskEffect, { type: 'start' | 'check' | 'notify' | 'finish' }>;

const isAction = (effect: TaskEffect): effect is TaskAction => /^(start|check|notify|finish)$/.test(effect.type);

/** A batch tells the user and clears up once, for all its items. */
const OF_THE_BATCH = ['notify', 'finish'];

export function createEngine(services: Services, tasks: Map<string, OpenTask>, batches: Map<string, OpenBatch>) {
  const { pool, userEnv } = services;
  const { db } = pool;
  /** The account of each running milestone, by task. */
  const running = new Map<string, string>();
  const runningOn = (account: string): number => [...running.values()].filter((id) => id === account).length;

  function occupantWords({ id, workspace }: Task): string | null {
    const owner = occupantOf(db, workspace, id)?.owner;
    if (owner === undefined || owner === id) return null;
    return tasks.has(owner) ? `task ${owner}` : `session ${owner} until that is done or stopped`;
  }

  function worldOf({ task, vetted }: OpenTask, accounts: PoolAccount[], now: number): TaskWorld {
    const { config, policy } = pool;
    const batch = batches.get(itemOf(task.id)?.batch ?? '')?.batch;
    return {
      now,
      policy,
      rules: workerRules(pool),
      maxFailures: config.queue.max_failures,
      approveEveryRun: config.queue.approve_every_run,
      queuePaused: isQueuePaused(db) || (batch !== undefined && isHeld(batch)),
      grants: batch?.grants ?? [],
      accounts: candidatesFor(pool, task, accounts, runningOn),
      allowed: allowedAccounts(config, ruledFolder(task), userEnv),
      vetted,
      occupant: occupantWords(task),
      workspaceExists: existsSync(task.workspace),
    };
  }

  /** Notes that a milestone of a batch's item has begun or ended. */
  function followSlot({ id, run: before }: Task, { run }: Task, now: number): void {
    const item = itemOf(id);
    const slot = batches.get(item?.batch ?? '')?.batch.slots.findIndex((taken) => taken?.n === item?.n) ?? -1;
    if (!item || slot < 0 || before?.kind === run?.kind) return;
    if (before?.kind === 'milestone') endRun(db, item.batch, slot, before.startedAt, now);
    if (run?.kind === 'milestone') addRun(db, { ...item, slot, began: run.startedAt, account: run.account });
  }

  return {
    /** `prepare` runs first, in the same transaction. */
    commit(open: OpenTask, event: TaskEvent, view: View = (world) => world, prepare?: () => void) {
      const { id, workspace } = open.task;
      const { state, pending } = commit(services, { owner: id, kind: 'worker' }, (accounts, now) => {
        prepare?.();
        const state = stepTask(open.task, event, view(worldOf(open, accounts, now)));
        const { task, effects } = state;
        saveTask(db, task);
        followSlot(open.task, task, now);
        return {
          state,
          account: task.run?.kind === 'milestone' ? task.run.account : null,
          workspace: task.run && workspace,
          history: effects.flatMap((effect) => (effect.type === 'record' ? [effect.entry] : [])),
          actions: effects.filter(isAction).filter(({ type }) => !task.item || !OF_THE_BATCH.includes(type)),
        };
      });
      open.task = state.task;
      if (state.task.run?.kind === 'milestone') running.set(id, state.task.run.account);
      else running.delete(id);
      return { effects: state.effects, pending };
    },

    /** The effects of a step that would change nothing, found without the write lock. Null if it has to be committed. */
    preview(open: OpenTask, event: TaskEvent, accounts: PoolAccount[], view: View = (world) => world) {
      const { task, effects } = stepTask(open.task, event, view(worldOf(open, accounts, Date.now())));
      return JSON.stringify(task) === JSON.stringify(open.task) ? effects : null;
    },
  };
}
