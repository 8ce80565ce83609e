/** What the task machine hears, sees and asks for. */

import type { Account } from '../account.ts';
import type { WorkerRules } from '../dispatch.ts';
import type { Notice } from '../episode.ts';
import type { Permission, Tier } from '../intent.ts';
import type { Findings } from '../job/check.ts';
import type { Call, Remedy, Stuck } from '../job/progress.ts';
import type { Review } from '../job/review.ts';
import type { Policy } from '../policy.ts';
import type { Failure } from '../signal.ts';
import type { Cost, Grant, MilestoneResult, Seat } from './state.ts';

export type TaskState = 'queued' | 'running' | 'needs-approval' | 'needs-you' | 'paused' | 'done' | 'cancelled';

/** What was found out about an account for one task, just before a run. */
export interface Vetting {
  at: number;
  /** Why a run would be charged outside the plan. */
  billing: string | null;
  /** The tier that the CLI would run, where that is known. */
  tier: Tier | null;
  /** Why no run can start. */
  fault: string | null;
}

export interface Candidate extends Account {
  /** Stands for the login or the command behind the account. */
  fingerprint: string;
}

export interface TaskWorld {
  now: number;
  policy: Policy;
  rules: WorkerRules;
  maxFailures: number;
  approveEveryRun: boolean;
  queuePaused: boolean;
  /** Approvals that the user gave for all runs of the task's batch. */
  grants: Grant[];
  /** The accounts of the task's tools. */
  accounts: Candidate[];
  /** The only accounts that may see the workspace, or null for all. */
  allowed: string[] | null;
  vetted: Record<string, Vetting>;
  /** The other task or session that has the workspace. */
  occupant: string | null;
  workspaceExists: boolean;
}

/** How a milestone's process ended. */
export type MilestoneEnd =
  | { kind: 'result'; result: MilestoneResult }
  /** `refused` is a run that cannot start until the user changes something. */
  | { kind: 'failed'; cause: Failure | 'malformed' | 'overrun' | 'refused'; detail: string }
  /** At the machine's own request. */
  | { kind: 'stopped' }
  /** The daemon or the machine went down. */
  | { kind: 'interrupted' };

export type TaskCommand =
  | { type: 'approve'; run: number }
  | { type: 'decline' }
  | { type: 'answer'; text: string }
  /** With `finish`, a running milestone ends by itself first. */
  | { type: 'pause'; finish: boolean }
  | { type: 'resume' }
  /** With `permission`, the agent has that from now on. */
  | { type: 'retry'; permission?: Permission }
  | { type: 'cancel' };

export type TaskEvent =
  | TaskCommand
  /** The task's turn in a pass over the queue. Nothing else starts a run. */
  | { type: 'tick' }
  /** The pass did not get as far as the task. */
  | { type: 'behind' }
  /** The whole queue was paused, with no wish to let runs finish. */
  | { type: 'yield' }
  /** The task's batch has been given other permissions. */
  | { type: 'permit'; permission: Permission | null }
  | { type: 'conversation'; id: string }
  | { type: 'model'; name: string; tier: Tier | null }
  /** The spending guard has stopped the milestone's agent. */
  | { type: 'guarded' }
  /** The milestone's processes are all gone. */
  | { type: 'ended'; ending: MilestoneEnd }
  /** Null for a check that was cut short. */
  | { type: 'checked'; findings: Findings | null }
  /** What the running milestone has done and spent since the last such event. */
  | { type: 'worked'; calls: Call[]; denied: string[]; points: number }
  | { type: 'surveyed'; tree: string | null };

export type MilestoneOutcome = MilestoneResult['status'] | 'failed' | 'limit' | 'stopped' | 'interrupted';

/** An account that the pool ranks higher than the one that a milestone ran on. */
export interface PassedOver {
  account: string;
  reason: string;
}

/** A line of a task's history. */
export type TaskEntry =
  /** `leftOut` says why each of the usual tools is not among the task's. `uncommitted` is what a batch does not include. */
  | { type: 'task-added'; leftOut: string[]; uncommitted: string[] }
  /** Entries of format 1 have no `passedOver`. */
  | ({ type: 'milestone-start'; n: number; approved: Cost | null; resumed: boolean; passedOver?: PassedOver[] } & Seat)
  | { type: 'milestone-model'; n: number; model: string }
  | { type: 'milestone-end'; n: number; outcome: MilestoneOutcome; detail: string; result: MilestoneResult | null }
  | { type: 'task-check'; n: number; ok: boolean; output: string }
  | ({ type: 'task-review'; n: number } & Review)
  | ({ type: 'task-stuck'; n: number; remedy: Remedy } & Stuck)
  | { type: 'task-command'; command: TaskCommand['type'] | 'undo'; detail: string };

export type TaskEffect =
  /** Poll these accounts if need be, and report them in `vetted`. `holds` is the one whose slot the task expects. */
  | { type: 'vet'; accounts: string[]; holds: string }
  | { type: 'start'; moved: boolean }
  | { type: 'check' }
  /** Take a fingerprint of the tree, to tell whether the task advances. */
  | { type: 'survey' }
  /** With `grace`, the agent's running commands may finish first. A later stop without it ends that wait. */
  | { type: 'stop'; grace: boolean }
  | { type: 'record'; entry: TaskEntry }
  /** The task has ended: save its last restore point and forget its environment. */
  | { type: 'finish' }
  | Notice;
