/** What a task does while it holds its workspace, and when it ends. */

import { messageOf } from '@aiq/core/errors';
import type { Findings } from '@aiq/core/job/check';
import { checkWords } from '@aiq/core/job/check';
import { inquiryFor } from '@aiq/core/task/outcomes';
import type { MilestoneEnd } from '@aiq/core/task/protocol';
import type { Milestone, Task } from '@aiq/core/task/state';
import { ruledFolder } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import { allowedAccounts } from '@aiq/pool/workspace-rules';
import { isProvider } from '@aiq/runner/custom-tool';
import { restorePointsOf } from '@aiq/store/history';
import { goalOf } from '@aiq/store/tasks';
import { checkpointWriter } from '@aiq/workspace/checkpoint-file';
import { loadRedaction } from '@aiq/workspace/redact';
import { inquire } from '../runtime/inquiry.ts';
import { createLanes } from '../runtime/lanes.ts';
import type { Reviewing } from '../runtime/review.ts';
import type { Services } from '../runtime/services.ts';
import { taskEnv } from './environment.ts';
import type { RunControls } from './milestone.ts';
import { runMilestone } from './milestone.ts';
import { openTaskLog } from './task-log.ts';

export function createWork(services: Services) {
  const { pool, log } = services;
  const writeCheckpoint = checkpointWriter();
  const { inTurn } = createLanes();

  const checkpoint = async (task: Task, env: Env) =>
    task.item ? null : inTurn(task.workspace, () => writeCheckpoint(task, env));

  /** An item's worktree holds nothing of the user's. */
  async function restorePoint({ id: owner, workspace, item }: Task, env: Env, label: string): Promise<void> {
    if (!item) await services.restorePoints.take({ owner, workspace, env }, label);
  }

  /** The start is saved just before the first agent, since the task may have waited for hours since its first check. */
  async function saveStart(task: Task, run: Milestone, env: Env): Promise<void> {
    const isSaved = run.n > 1 && restorePointsOf(pool.db, task.id).length > 0;
    if (!isSaved && task.result === null) await restorePoint(task, env, 'start');
    await services.restorePoints.ready(task.workspace);
  }

  const reviewingOf = ({ id, tools, seat, intent, answers }: Task, workspace: string): Reviewing => ({
    task: goalOf(pool.db, id),
    laterMessages: answers.map(({ answer }) => answer),
    providers: tools.filter(isProvider),
    author: seat?.tool ?? null,
    allowed: pool.config.queue.approve_every_run ? [] : allowedAccounts(pool.config, workspace, services.userEnv),
    intent,
    onlyWherePaidUsageIsOff: true,
  });

  return {
    /** Brings the checkpoint up to date with a run that has just ended. */
    async refreshCheckpoint(task: Task): Promise<void> {
      await checkpoint(task, taskEnv(services, task.id)).catch((err) =>
        log.warn({ err, task: task.id }, 'could not write the checkpoint'),
      );
    },

    /** The workspace's next milestone waits for this, so that the point shows this task's work alone. */
    lastRestorePoint: (task: Task, env: Env): Promise<void> =>
      inTurn(task.workspace, () => restorePoint(task, env, 'end')),

    async milestone(task: Task, run: Milestone, moved: boolean, controls: RunControls): Promise<MilestoneEnd> {
      const env = taskEnv(services, task.id);
      const taskLog = openTaskLog(services, task.id);
      const admitted = { ...pool };
      void loadRedaction();
      taskLog.write(`── milestone ${run.n} on ${run.account}, ${new Date(run.startedAt).toISOString()}`);
      const [ending] = await Promise.all([checkpoint(task, env), saveStart(task, run, env)]).then(
        ([path]) =>
          Promise.all([
            runMilestone(services, {
              admitted,
              task,
              run,
              goal: goalOf(pool.db, task.id),
              env,
              checkpoint: path,
              log: taskLog,
              ...controls,
            }),
            // A successor does not wait for git.
            moved && restorePoint(task, env, `move to ${run.account}`),
          ]),
        (error): [MilestoneEnd] => [{ kind: 'failed', cause: 'other', detail: messageOf(error) }],
      );
      if (ending.kind === 'result') taskLog.write(`── ${ending.result.status}: ${ending.result.summary}`);
      else taskLog.write(`── ${ending.kind === 'failed' ? `failed: ${ending.detail}` : ending.kind}`);
      await taskLog.flush();
      return ending;
    },

    /** Null if it was stopped. */
    async check(task: Task, signal: AbortSignal): Promise<Findings | null> {
      const { id, until, workspace, intent } = task;
      const findings = await inquire(
        services,
        {
          owner: id,
          workspace,
          env: taskEnv(services, id),
          until,
          intent,
          base: task.item?.base,
          reviewing: () => reviewingOf(task, ruledFolder(task)),
        },
        inquiryFor(task),
        signal,
      );
      const { check } = findings;
      if (signal.aborted) return null;
      if (!check) return findings;
      const output = `${check.output.trimEnd()}\n(the check ${checkWords(check)})`.trimStart();
      const taskLog = openTaskLog(services, id);
      taskLog.write(`── check${task.milestones === 0 ? ', before the first milestone' : ''}\n${output}`);
      await taskLog.flush();
      return { ...findings, check: { ...check, output } };
    },
  };
}
