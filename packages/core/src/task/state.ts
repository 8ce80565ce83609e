/** A task of the queue: a goal that is handed over whole and worked through in milestones. All of it is JSON. */

import type { Episode } from '../episode.ts';
import type { Intent, Tier } from '../intent.ts';
import type { FirstCheck, Rounds } from '../job/check.ts';
import { NO_ROUNDS } from '../job/check.ts';
import type { Progress, Remedy, Stuck } from '../job/progress.ts';
import { newProgress } from '../job/progress.ts';
import type { Reviews } from '../job/review.ts';
import { NO_REVIEWS } from '../job/review.ts';

/** What an agent answers at the end of a milestone. */
export interface MilestoneResult {
  status: 'continue' | 'complete' | 'blocked';
  summary: string;
  tests: string;
  next_step: string;
  question: string;
}

/** Where a milestone runs. A custom tool has one account, `tools/<name>`. */
export interface Seat {
  tool: string;
  account: string;
}

/**
 * Why a run needs approval. `metered` is charged outside any plan, `unknown` has no fresh reading, `can-bill` has plan
 * quota with paid usage behind it, `overflow` has only paid usage left, and `setting` is the user's wish to be asked.
 */
export type Cost = 'metered' | 'unknown' | 'can-bill' | 'overflow' | 'setting';

/** What an approval is for. */
export interface Grant {
  account: string;
  /** Stands for the login or the command behind the account. */
  fingerprint: string;
  cost: Cost;
  why: string;
}

/** One run that the user is asked about. It is dropped when the task changes, and its number is never used again. */
export interface Proposal extends Seat, Grant {
  number: number;
  approved: boolean;
}

/** Why aiq ends a run before it ends by itself. */
export type Stop = 'pause' | 'cancel' | 'quota' | 'barred' | 'stuck';

export interface Milestone extends Seat {
  kind: 'milestone';
  n: number;
  startedAt: number;
  /** What the user approved for it. Null for a run that needed no approval. */
  approved: Cost | null;
  resumes: string | null;
  stop: Stop | null;
}

/** What holds the workspace for the task. */
export type Run = Milestone | { kind: 'check'; stop: Stop | null };

/** `turn` and `behind` end when other work does, `quota` at a reset, and `barred` when the user changes something. */
export interface Wait {
  kind: 'turn' | 'behind' | 'quota' | 'barred';
  reason: string;
  until: number | null;
  /** Any other task that may use the same accounts would have to wait too. */
  shared?: boolean;
}

export interface TaskStart {
  id: string;
  workspace: string;
  tools: string[];
  /** The user named the tools, best first. Otherwise the pool's rank alone decides. */
  ordered: boolean;
  priority: number;
  until: string | null;
  review: boolean;
  intent: Intent;
  maxMilestones: number;
}

export interface Task extends TaskStart {
  createdAt: number;
  end: { kind: 'done' | 'cancelled'; at: number; reason: string } | null;
  /** Why the user has put it aside. */
  paused: string | null;
  /** It goes on only after an answer or a retry. */
  halt: {
    cause: 'blocked' | 'budget' | 'failures' | 'interruptions' | 'check' | 'stuck' | 'denied' | 'review';
    reason: string;
  } | null;
  run: Run | null;
  wait: Wait | null;
  proposal: Proposal | null;
  proposals: number;
  /** Every milestone that was started. */
  milestones: number;
  /** Those that count against `maxMilestones`: since the last retry, and not cut short by quota, the user or a crash. */
  spent: number;
  /** In a row. */
  failures: number;
  interruptions: number;
  notBefore: number;
  /** The last milestone's result has yet to be judged, or the check has yet to run before the first. */
  checkDue: boolean;
  /** The end of the check's output, while it fails. */
  checkFailure: string | null;
  /** Null while there is no check, or until it has run before the first milestone. */
  firstCheck: FirstCheck | null;
  unchanged: Rounds;
  reviews: Reviews;
  progress: Progress;
  /** What the next milestone is told of a lack of progress: its own conversation's, or that of the one that it replaces. */
  stuck: (Stuck & { remedy: Remedy; tool: string }) | null;
  /** What the last milestone was not permitted to do, and how many in a row were denied something and changed nothing. */
  denied: { what: string[]; tree: string | null; milestones: number };
  result: MilestoneResult | null;
  /** Why the last milestone gave no result, so that the tree may hold half of it. */
  unfinished: string | null;
  answers: { question: string; answer: string }[];
  seat: Seat | null;
  /** On `seat`. */
  conversation: string | null;
  /** The tier that each tool was seen to run, which matters where the intent names none. */
  tiers: Record<string, Tier>;
  episode: Episode | null;
  /** What it has spent by account, in percent of a five-hour window. */
  points: Record<string, number>;
  /** For the task of a batch's item: the user's checkout, the commit that it starts from, and what its agent is told if it has come back. */
  item: { checkout: string; base: string; returned: string | null; milestonesBefore: number } | null;
}

export const NO_DENIALS: Task['denied'] = { what: [], tree: null, milestones: 0 };

export const newTask = (start: TaskStart, now: number): Task => ({
  ...start,
  createdAt: now,
  end: null,
  paused: null,
  halt: null,
  run: null,
  wait: null,
  proposal: null,
  proposals: 0,
  milestones: 0,
  spent: 0,
  failures: 0,
  interruptions: 0,
  notBefore: 0,
  checkDue: start.until !== null,
  checkFailure: null,
  firstCheck: null,
  unchanged: NO_ROUNDS,
  reviews: NO_REVIEWS,
  progress: newProgress(),
  stuck: null,
  denied: NO_DENIALS,
  result: null,
  unfinished: null,
  answers: [],
  seat: null,
  conversation: null,
  tiers: {},
  episode: null,
  points: {},
  item: null,
});

type Ranked = Pick<Task, 'priority' | 'createdAt'>;

/** Priority, then age. */
export const queueOrder = (a: Ranked, b: Ranked): number => b.priority - a.priority || a.createdAt - b.createdAt;

/** The folder whose workspace rules hold for the task. */
export const ruledFolder = ({ item, workspace }: Task): string => item?.checkout ?? workspace;
