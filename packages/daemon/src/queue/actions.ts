/** Carries out what the task machine decided. Each outcome goes back to it as an event. */

import type { MilestoneEnd, TaskEvent } from '@aiq/core/task/protocol';
import type { Milestone, Task } from '@aiq/core/task/state';
import type { Grace } from '@aiq/os/end-processes';
import { taskById } from '@aiq/store/tasks';
import { sweepPlaceholders } from '@aiq/workspace/placeholders';
import { notify } from '../runtime/notifier.ts';
import type { Services } from '../runtime/services.ts';
import type { OpenTask, TaskAction } from './engine.ts';
import { taskEnv, taskEnvFile } from './environment.ts';
import { clearUpAfter } from './milestone.ts';
import { createWork } from './work.ts';

function clearAway({ intent, workspace }: Task): void {
  if (intent.permission === 'sandbox') sweepPlaceholders(workspace);
}

export function createTaskActions(services: Services, tell: (open: OpenTask, event: TaskEvent) => void) {
  const { pool, log, retries } = services;
  const work = createWork(services);
  /** The milestones and checks under way, by task. */
  const runs = new Map<string, { abort: AbortController; graceUntil: number }>();
  let closing = false;

  function stop(id: string, withGrace: boolean): void {
    const run = runs.get(id);
    if (!run) return;
    run.graceUntil = withGrace ? Date.now() + pool.policy.commandGraceMs : 0;
    run.abort.abort();
  }

  async function stoppable<T>({ task }: OpenTask, job: (signal: AbortSignal, grace: Grace) => Promise<T>): Promise<T> {
    const run = { abort: new AbortController(), graceUntil: 0 };
    runs.set(task.id, run);
    if (closing || task.run?.stop) run.abort.abort();
    return job(run.abort.signal, { until: () => run.graceUntil }).finally(() => runs.delete(task.id));
  }

  async function milestone(open: OpenTask, run: Milestone, moved: boolean): Promise<MilestoneEnd> {
    const { task } = open;
    open.vetted = {};
    log.info({ task: task.id, milestone: run.n, account: run.account }, 'a milestone starts');
    let guarded = false;
    function tellOfRun(event: TaskEvent): void {
      guarded ||= event.type === 'guarded';
      // A database that takes no writes must not keep the run from being followed.
      retries.attempt(`tell task ${task.id} of its ${event.type}`, () => runs.has(task.id) && tell(open, event));
    }
    const ending = await stoppable(open, (signal, grace) =>
      work.milestone(task, run, moved, { signal, grace, tell: tellOfRun }),
    );
    log.info({ task: task.id, milestone: run.n, ending: ending.kind }, 'a milestone ended');
    const byShutdown = ending.kind === 'stopped' && !open.task.run?.stop && !guarded;
    return byShutdown ? { kind: 'interrupted' } : ending;
  }

  function ownFailure(err: unknown): string {
    log.error({ err }, 'could not run a task');
    return `aiq failed; its log is in ${pool.paths.logs}`;
  }

  async function finish(id: string): Promise<void> {
    const task = taskById(pool.db, id)?.task;
    if (!task?.end) return;
    const env = taskEnv(services, id);
    taskEnvFile(pool.paths, id).delete();
    if (task.milestones > 0) await work.lastRestorePoint(task, env);
  }

  async function perform(open: OpenTask, action: TaskAction, repeated: boolean): Promise<TaskEvent | undefined> {
    const { task } = open;
    const { run } = task;
    if (action.type === 'notify') await notify(services, task.workspace, action);
    else if (action.type === 'finish') await finish(task.id);
    else if (action.type === 'check') {
      return {
        type: 'checked',
        findings: repeated
          ? null
          : await stoppable(open, (signal) => work.check(task, signal)).finally(() => clearAway(task)),
      };
    } else if (run?.kind === 'milestone') {
      // What an earlier daemon started keeps the workspace until nothing of it is left.
      const ending = repeated ? clearUpAfter(pool, task, run) : milestone(open, run, action.moved);
      const failure = (err: unknown) => ({ kind: 'failed', cause: 'other', detail: ownFailure(err) }) as const;
      return { type: 'ended', ending: await ending.catch(failure).finally(() => clearAway(task)) };
    }
    return undefined;
  }

  return {
    perform,
    stop,
    refreshCheckpoint: work.refreshCheckpoint,
    /** Stops every run, and gives their tasks' ids. No milestone outlives the daemon, since nobody would watch its quota. */
    close(): string[] {
      closing = true;
      for (const id of runs.keys()) stop(id, false);
      return [...runs.keys()];
    },
  };
}
