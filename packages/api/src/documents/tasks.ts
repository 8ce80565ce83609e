/** Tasks as the command line and the dashboard show them. Reads only the database, and needs no daemon. */

import { REMEDY_WORDS } from '@aiq/core/job/progress';
import type { Review } from '@aiq/core/job/review';
import { checkpointText } from '@aiq/core/task/checkpoint';
import type { MilestoneOutcome, TaskEntry } from '@aiq/core/task/protocol';
import type { MilestoneResult } from '@aiq/core/task/state';
import { taskStatus } from '@aiq/core/task/status';
import type { Db } from '@aiq/store/database';
import { entriesOf, restorePointsOf } from '@aiq/store/history';
import { finishedTasks, openTasks, type TaskRecord, taskById } from '@aiq/store/tasks';

const iso = (at: number): string => new Date(at).toISOString();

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
    summary: task.result?.summary ?? null,
    question: task.halt?.cause === 'blocked' && !end ? (task.result?.question ?? null) : null,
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
export const listTasks = (db: Db, now: number, finished = FINISHED_LISTED, behind?: number): TaskView[] =>
  [...openTasks(db, behind), ...finishedTasks(db, finished)].map((record) => taskView(record, now));

export interface MilestoneView {
  n: number;
  tool: string;
  account: string;
  approved: boolean;
  resumed: boolean;
  /** Null until the CLI has named it. */
  model: string | null;
  /** What aiq did about a lack of progress. */
  stuck: string | null;
  started_at: string;
  ended_at: string | null;
  outcome: MilestoneOutcome | 'running';
  /** The agent's summary, or why there is none. */
  detail: string;
  result: MilestoneResult | null;
  check: { ok: boolean; output: string } | null;
  review: Review | null;
}

/** A task as `aiq queue show --json` shows it. */
export function taskDetail(db: Db, id: string, now: number) {
  const record = taskById(db, id);
  if (!record) return undefined;
  const runs = new Map<number, MilestoneView>();
  const commands: { at: string; command: string; detail: string }[] = [];
  for (const { at, entry } of entriesOf<TaskEntry>(db, id)) {
    if (entry.type === 'task-command') commands.push({ at: iso(at), command: entry.command, detail: entry.detail });
    else if (entry.type === 'task-stuck') Object.assign(runs.get(entry.n) ?? {}, { stuck: REMEDY_WORDS[entry.remedy] });
    else if (entry.type === 'task-review') {
      const { type: _type, n, ...review } = entry;
      Object.assign(runs.get(n) ?? {}, { review });
    } else if (entry.type === 'milestone-start') {
      const { n, tool, account, approved, resumed } = entry;
      const open = {
        model: null,
        stuck: null,
        ended_at: null,
        outcome: 'running',
        detail: '',
        result: null,
        check: null,
        review: null,
      } as const;
      runs.set(n, { n, tool, account, approved: approved !== null, resumed, started_at: iso(at), ...open });
    } else if (entry.type === 'milestone-model') Object.assign(runs.get(entry.n) ?? {}, { model: entry.model });
    else {
      const news =
        entry.type === 'task-check'
          ? { check: { ok: entry.ok, output: entry.output } }
          : { ended_at: iso(at), outcome: entry.outcome, detail: entry.detail, result: entry.result };
      Object.assign(runs.get(entry.n) ?? {}, news);
    }
  }
  return {
    ...taskView(record, now),
    history: [...runs.values()],
    commands,
    checkpoint: record.task.milestones > 0 ? checkpointText(record.task) : null,
    restore_points: restorePointsOf(db, id).map(({ n, ref, label, at, skipped }) => ({
      n,
      ref,
      label,
      at: iso(at),
      skipped,
      restore: `aiq queue undo ${id} --to ${n}`,
    })),
  };
}

export type TaskDetail = NonNullable<ReturnType<typeof taskDetail>>;
