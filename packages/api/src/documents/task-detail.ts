import { REMEDY_WORDS } from '@aiq/core/job/progress';
import type { Review } from '@aiq/core/job/review';
import { checkpointText } from '@aiq/core/task/checkpoint';
import type { MilestoneOutcome, PassedOver, TaskEntry } from '@aiq/core/task/protocol';
import type { MilestoneResult } from '@aiq/core/task/state';
import { iso } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { batchById, itemsOf } from '@aiq/store/batches';
import type { Db } from '@aiq/store/database';
import { entriesOf, restorePointsOf } from '@aiq/store/history';
import { taskById } from '@aiq/store/tasks';
import { batchFacts, itemViews } from './batches.ts';
import { viewById } from './tasks.ts';

export interface MilestoneView {
  n: number;
  tool: string;
  account: string;
  approved: boolean;
  resumed: boolean;
  /** The accounts that ranked higher when it began. Null where that was not recorded. */
  passed_over: PassedOver[] | null;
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

export function storyOf(db: Db, id: string) {
  const task = taskById(db, id)?.task;
  const runs = new Map<number, MilestoneView>();
  const commands: { at: string; command: string; detail: string }[] = [];
  const added = { left_out: [] as string[], uncommitted: [] as string[] };
  for (const { at, entry } of entriesOf<TaskEntry>(db, id)) {
    if (entry.type === 'task-added') Object.assign(added, { left_out: entry.leftOut, uncommitted: entry.uncommitted });
    else if (entry.type === 'task-command')
      commands.push({ at: iso(at), command: entry.command, detail: entry.detail });
    else if (entry.type === 'task-stuck') Object.assign(runs.get(entry.n) ?? {}, { stuck: REMEDY_WORDS[entry.remedy] });
    else if (entry.type === 'task-review') {
      const { type: _type, n, ...review } = entry;
      Object.assign(runs.get(n) ?? {}, { review });
    } else if (entry.type === 'milestone-start') {
      const { n, tool, account, approved, resumed, passedOver = null } = entry;
      const open = {
        passed_over: passedOver,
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
    ...added,
    history: [...runs.values()],
    commands,
    checkpoint: task?.milestones ? checkpointText(task) : null,
    restore_points: restorePointsOf(db, id).map(({ n, ref, label, at, skipped, head }, index, [start]) => ({
      n,
      ref,
      label,
      at: iso(at),
      skipped,
      inspect: `git diff ${index > 0 ? start?.ref : head} ${ref}`,
      restore: `aiq queue undo ${id} --to ${n}`,
    })),
  };
}

/** A task or a batch with all but its items. */
export function taskStory(db: Db, id: string, now: number) {
  const view = viewById(db, id, now);
  return view && { ...view, ...storyOf(db, id) };
}

/** A task or a batch as `aiq queue show --json` shows it. */
export function taskDetail(pool: Pool, id: string, now: number) {
  const [story, batch] = [taskStory(pool.db, id, now), batchById(pool.db, id)?.batch];
  return (
    story && {
      ...story,
      items: batch ? itemViews(batch, itemsOf(pool.db, id)) : null,
      batch: batch ? batchFacts(pool, batch, now) : null,
    }
  );
}

export type TaskStory = NonNullable<ReturnType<typeof taskStory>>;
export type TaskDetail = NonNullable<ReturnType<typeof taskDetail>>;
