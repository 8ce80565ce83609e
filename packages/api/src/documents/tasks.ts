/** Tasks as the command line and the dashboard show them. Reads only the database, and needs no daemon. */

import type { ItemState } from '@aiq/core/batch/protocol';
import { batchStatus, countsOf } from '@aiq/core/batch/status';
import { taskStatus } from '@aiq/core/task/status';
import { iso } from '@aiq/core/time';
import { type BatchRecord, batchById, finishedBatches, openBatches } from '@aiq/store/batches';
import type { Db } from '@aiq/store/database';
import { finishedTasks, openTasks, type TaskRecord, taskById } from '@aiq/store/tasks';

/** A task as `aiq queue list --json` shows it. */
export function taskView({ task, goal }: TaskRecord, now: number) {
  const { id, workspace, milestones, proposal, end } = task;
  const { state, reason } = taskStatus(task, now);
  return {
    id,
    goal,
    workspace,
    state,
    reason,
    milestones,
    max_milestones: task.maxMilestones,
    tools: task.tools,
    account: task.seat?.account ?? null,
    priority: task.priority,
    until: task.until,
    first_check: task.firstCheck,
    yolo: task.intent.permission === 'bypass',
    sandbox: task.intent.permission === 'sandbox',
    /** These two are set for a batch. */
    branch: null as string | null,
    progress: null as Record<ItemState, number> | null,
    summary: task.result?.summary ?? null,
    question: task.halt?.cause === 'blocked' && !end ? (task.result?.question ?? null) : null,
    /** What the last milestone was not permitted to do. */
    denied: task.denied.what,
    /** The run that waits. `queue.approve` takes its `run`. */
    approval:
      proposal && state === 'needs-approval'
        ? {
            run: proposal.number,
            tool: proposal.tool,
            account: proposal.account,
            cost: proposal.cost,
            why: proposal.why,
          }
        : null,
    created_at: iso(task.createdAt),
    ended_at: end && iso(end.at),
  };
}

export type TaskView = ReturnType<typeof taskView>;

/** Enough for a script that adds a batch of tasks and waits for them, and still read in a millisecond. */
const FINISHED_LISTED = 200;

/** The open tasks in queue order, then the latest `finished` ones (all, if negative), newest first. */
export function listTasks(db: Db, now: number, finished = FINISHED_LISTED, behind?: number): TaskView[] {
  const views = (tasks: TaskRecord[], batches: BatchRecord[]) => [
    ...tasks.flatMap((record) => (record.task.item ? [] : taskView(record, now))),
    ...batches.map(batchView),
  ];
  const byTime = (a: string | null, b: string | null) => Date.parse(a ?? '') - Date.parse(b ?? '');
  const open = views(openTasks(db, behind), openBatches(db));
  const ended = views(finishedTasks(db, finished), finishedBatches(db, finished));
  return [
    ...open.sort((a, b) => b.priority - a.priority || byTime(a.created_at, b.created_at)),
    ...ended.sort((a, b) => byTime(b.ended_at, a.ended_at)).slice(0, finished < 0 ? undefined : finished),
  ];
}

/** A task or a batch. */
export function viewById(db: Db, id: string, now: number): TaskView | undefined {
  const [task, batch] = [taskById(db, id), batchById(db, id)];
  return task ? taskView(task, now) : batch && batchView(batch);
}

export function batchView({ batch, goal }: BatchRecord): TaskView {
  const { id, workspace, branch, task, asked, end } = batch;
  const { state, reason } = batchStatus(batch);
  const { run = 0, tool = '', account = '', cost = 'unknown', why = '' } = asked ?? {};
  return {
    ...{ id, goal, workspace, state, reason, milestones: batch.milestones },
    ...{ max_milestones: task.maxMilestones, tools: task.tools, account: null, priority: task.priority },
    ...{
      until: task.until,
      first_check: batch.firstCheck,
      yolo: task.intent.permission === 'bypass',
      sandbox: task.intent.permission === 'sandbox',
    },
    ...{ summary: null, question: null, denied: [], branch, progress: countsOf(batch) },
    approval: state === 'needs-approval' ? { run, tool, account, cost, why } : null,
    created_at: iso(batch.createdAt),
    ended_at: end && iso(end.at),
  };
}
