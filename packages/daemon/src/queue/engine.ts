/** Steps tasks: each step is saved, with its lease and its workspace lock, in one transaction before anything acts on it. */
import { existsSync } from 'node:fs';
import type { TaskEffect, TaskEvent, TaskWorld, Vetting } from '@aiq/core/task/protocol';
import type { Task } from '@aiq/core/task/state';
import { stepTask } from '@aiq/core/task/step';
import { admit } from '@aiq/pool/leases';
import type { PoolAccount } from '@aiq/pool/pool';
import { workerRules } from '@aiq/pool/routing';
import { allowedAccounts } from '@aiq/pool/workspace';
import { addEntry } from '@aiq/store/history';
import { lockWorkspace, unlockWorkspace, workspaceOwner } from '@aiq/store/leases';
import { addPending, type Pending } from '@aiq/store/outbox';
import { isQueuePaused, saveTask, type TaskRecord } from '@aiq/store/tasks';
import type { Services } from '../daemon.ts';
import { candidatesFor } from './candidates.ts';

/** A task that the daemon is looking after. `task` is what was last saved. */
export interface OpenTask extends TaskRecord {
  vetted: Record<string, Vetting>;
}

/** The effects that are still owed after a crash. The others follow from the task's state. */
export type Owed = Extract<TaskEffect, { type: 'notify' | 'finish' }>;

export interface Stepped {
  effects: TaskEffect[];
  owed: Pending<Owed>[];
}

type View = (world: TaskWorld) => TaskWorld;

export function createEngine({ pool, userEnv }: Services, tasks: Map<string, OpenTask>) {
  const { db } = pool;
  const running = new Map<string, string>();
  const runningOn = (account: string): number => [...running.values()].filter((id) => id === account).length;

  function occupantOf({ id, workspace }: Task): string | null {
    const owner = workspaceOwner(db, workspace);
    if (owner === undefined || owner === id) return null;
    return tasks.has(owner) ? `task ${owner}` : `session ${owner} until \`aiq long stop ${owner}\``;
  }

  function worldOf({ task, vetted }: OpenTask, accounts: PoolAccount[]): TaskWorld {
    const { config, policy } = pool;
    return {
      now: Date.now(),
      policy,
      rules: workerRules(pool, accounts),
      maxFailures: config.queue.max_failures,
      approveEveryRun: config.queue.approve_every_run,
      queuePaused: isQueuePaused(db),
      accounts: candidatesFor(pool, task, accounts, runningOn),
      allowed: allowedAccounts(config, task.workspace, userEnv),
      vetted,
      occupant: occupantOf(task),
      workspaceExists: existsSync(task.workspace),
    };
  }

  function commit(open: OpenTask, event: TaskEvent, view: View = (world) => world): Stepped {
    const { id, workspace } = open.task;
    const { task, ...stepped } = admit(pool, { owner: id, kind: 'worker' }, (accounts) => {
      const world = view(worldOf(open, accounts));
      const { task, effects } = stepTask(open.task, event, world);
      if (!task.run) unlockWorkspace(db, id);
      else if (!lockWorkspace(db, workspace, id)) throw new Error(`could not lock the workspace of task ${id}`);
      saveTask(db, task);
      const owed: Pending<Owed>[] = [];
      for (const effect of effects) {
        if (effect.type === 'record') addEntry(db, id, world.now, effect.entry);
        else if (effect.type === 'notify' || effect.type === 'finish') owed.push(addPending(db, id, effect));
      }
      return { account: task.run?.kind === 'milestone' ? task.run.account : null, result: { task, effects, owed } };
    });
    open.task = task;
    if (task.run?.kind === 'milestone') running.set(id, task.run.account);
    else running.delete(id);
    return stepped;
  }

  return {
    commit,
    /** The effects of a tick that would change nothing, found without the write lock. Null if it has to be committed. */
    idleTick(open: OpenTask, accounts: PoolAccount[], view: View): TaskEffect[] | null {
      const { task, effects } = stepTask(open.task, { type: 'tick' }, view(worldOf(open, accounts)));
      return JSON.stringify(task) === JSON.stringify(open.task) ? effects : null;
    },
  };
}
