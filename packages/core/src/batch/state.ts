/**
 * A batch: one goal for many items. Each item is an ordinary task in a worktree of aiq's own. The batch hands items
 * out, and lands their work on its branch. All of it is JSON, and none of it grows with the items that have landed.
 */

import type { FirstCheck } from '../job/check.ts';
import type { TaskState } from '../task/protocol.ts';
import type { Grant, TaskStart } from '../task/state.ts';

/** Why an item goes back to its agent. */
export type Setback = { cause: 'conflict' | 'markers' | 'retry' } | { cause: 'keep'; output: string };

/** An item on its way to the branch. Items are numbered from 1. */
export interface Item {
  n: number;
  /** How often its work has met a conflict. */
  conflicts: number;
  setback: Setback | null;
}

/** A worktree with its item. */
export interface Slot extends Item {
  phase: 'preparing' | 'working' | 'collecting';
  /** The action of its phase is under way. */
  busy: boolean;
  /** The commit that the item's work starts from. */
  base: string;
  /** Why its task does not run, while it is `working`. */
  wait: { state: TaskState; reason: string | null } | null;
  /** Why the item is to be parked, once its work is collected. */
  parking: string | null;
}

/** An item whose work is one commit, under a ref. */
export interface Finished extends Item {
  commit: string;
  /** The commit's parent. */
  base: string;
  /** What the user should look at, as for any job that is done. */
  remark: string | null;
}

export interface BatchStart {
  id: string;
  /** The user's checkout. */
  workspace: string;
  branch: string;
  base: string;
  total: number;
  /** In a plan, a parked item holds back those after it. */
  isPlan: boolean;
  jobs: number;
  keep: string | null;
  setup: string | null;
  /** What each item's task is given. */
  task: Omit<TaskStart, 'id' | 'workspace'>;
}

export interface Batch extends BatchStart {
  createdAt: number;
  /** The setup and `keep` have passed on the base. */
  started: boolean;
  /** How the items' check stood for the first item, before any work. */
  firstCheck: FirstCheck | null;
  /** The first item that has never been handed out. */
  next: number;
  /** Items that wait to be handed out again, in order. */
  again: Item[];
  slots: (Slot | null)[];
  /** They wait to land, oldest first. */
  finished: Finished[];
  /** `keep` is known to fail on this many of the first of `finished` together. */
  suspects: number;
  /** The last commit that has landed, and the one that the branch was last put at. */
  tip: string;
  published: string;
  /** The items that have landed since then, whose own refs can go. */
  spentRefs: number[];
  /** Why the branch could not be moved to the tip. */
  branchProblem: { tip: string; reason: string } | null;
  /** The batch's own action that is under way. */
  busy: 'start' | 'land' | 'publish' | 'clean' | null;
  hasWorktrees: boolean;
  landed: number;
  unchanged: number;
  parked: number[];
  paused: string | null;
  queuePaused: boolean;
  /** Why aiq itself cannot go on until a retry. */
  halt: string | null;
  cancelling: boolean;
  end: { kind: 'done' | 'cancelled'; at: number; reason: string } | null;
  grants: Grant[];
  /** The run that the user is asked about. `number` is that of the item's own proposal. */
  asked: (Grant & { run: number; n: number; number: number; tool: string }) | null;
  runsAsked: number;
  /** What the user has been notified of. */
  told: string[];
  /** Those that have run for items that have left their slot. */
  milestones: number;
  /** By account, in percent of a five-hour window. */
  points: Record<string, number>;
  /** The time in which some item ran, and since when one has. */
  workedMs: number;
  workingSince: number | null;
}

export const newBatch = (start: BatchStart, now: number): Batch => ({
  ...start,
  createdAt: now,
  started: false,
  firstCheck: null,
  next: 1,
  again: [],
  slots: Array.from({ length: Math.min(start.jobs, start.total) }, () => null),
  finished: [],
  suspects: 0,
  tip: start.base,
  published: start.base,
  spentRefs: [],
  branchProblem: null,
  busy: null,
  hasWorktrees: false,
  landed: 0,
  unchanged: 0,
  parked: [],
  paused: null,
  queuePaused: false,
  halt: null,
  cancelling: false,
  end: null,
  grants: [],
  asked: null,
  runsAsked: 0,
  told: [],
  milestones: 0,
  points: {},
  workedMs: 0,
  workingSince: null,
});

export const slotsInUse = ({ slots }: Batch): Slot[] => slots.filter((slot) => slot !== null);

/** No agent of the batch may start. */
export const isHeld = ({ paused, queuePaused, halt, cancelling }: Batch): boolean =>
  paused !== null || queuePaused || halt !== null || cancelling;

export const itemTaskId = (batch: string, n: number): string => `${batch}_${n}`;

/** The batch and the number of the item whose task has this id. Null for any other task. */
export function itemOf(id: string): { batch: string; n: number } | null {
  const [batch = '', n] = id.split('_');
  return n === undefined ? null : { batch, n: Number(n) };
}

/** These refs are apart from the restore points, since they must not expire. */
export const batchRef = (id: string, name: number | 'tip'): string => `refs/aiq-batch/${id}/${name}`;
