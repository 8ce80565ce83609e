/** What the batch machine hears, sees and asks for. */

import type { Notice } from '../episode.ts';
import type { Permission } from '../intent.ts';
import type { CheckResult, FirstCheck } from '../job/check.ts';
import type { TaskEvent } from '../task/protocol.ts';
import type { Task } from '../task/state.ts';
import type { Batch, Finished, Setback } from './state.ts';

export type ItemState = 'waiting' | 'running' | 'landed' | 'unchanged' | 'parked';

export interface BatchWorld {
  now: number;
  queuePaused: boolean;
  /** The task of an item that has a slot. */
  taskOf(n: number): Task | undefined;
  hasWorktree(task: Task): boolean;
}

/** A null `item` stands for all that are parked. */
export type BatchCommand =
  | { type: 'approve'; run: number }
  | { type: 'decline' }
  | { type: 'answer'; text: string; item: number | null }
  | { type: 'retry'; permission?: Permission | undefined; item: number | null }
  | { type: 'pause'; finish: boolean }
  | { type: 'resume' }
  | { type: 'cancel' };

/** What became of a commit that was put on top of others. */
export type Applied = { commit: string } | 'conflict' | 'empty';

export type BatchOutcome =
  | { type: 'started'; firstCheck: FirstCheck | null }
  /** `conflicts` are the files in which the item's earlier work did not fit. */
  | { type: 'prepared'; slot: number; conflicts: string[] }
  /** `commit` is null if nothing changed. `markers` says that conflict markers are left in it. */
  | { type: 'collected'; slot: number; commit: string | null; markers: boolean; cautions: string[] }
  /** What the slot holds cannot land. `commit` has it, if it could be made one. */
  | { type: 'unfit'; slot: number; commit: string | null; reason: string }
  /** `keep` ran on the last commit, if there is one to run and a commit to run it on. */
  | { type: 'tried'; applied: Applied[]; keep: CheckResult | null }
  | { type: 'published'; tip: string; problem: string | null }
  | { type: 'cleaned' }
  /** The action of a slot, or else the batch's own, did not get through. With no problem it was called off. */
  | { type: 'failed'; slot: number | null; problem: string | null };

export type BatchEvent = BatchCommand | BatchOutcome | { type: 'tick' };

/** Done after the state is saved. Each is safe to repeat. */
export type BatchAction =
  | { type: 'start' }
  /** Puts a slot's worktree at `base`. With `again`, the item's earlier work is laid over it. */
  | { type: 'prepare'; slot: number; n: number; base: string; again: boolean }
  | { type: 'collect'; slot: number; n: number; base: string; again: boolean }
  /** Puts the commits on top of `onto`, and runs `keep` there. It moves no ref. */
  | { type: 'land'; onto: string; commits: Pick<Finished, 'commit' | 'base'>[] }
  /** Moves the branch, and then deletes the refs of the `spent` items. */
  | { type: 'publish'; from: string; to: string; spent: number[] }
  | { type: 'clean' }
  | Notice;

/** Written in the transaction that saves the state. */
export type BatchWrite =
  /** Makes the item's task, or opens it again. */
  | { type: 'begin'; slot: number; n: number; base: string; setback: Setback | null; conflicts: string[] }
  /** Ends a task that has halted. */
  | { type: 'dismiss'; n: number }
  | { type: 'settle'; n: number; state: Exclude<ItemState, 'running'>; commit: string | null; reason: string | null }
  | { type: 'answer'; n: number; text: string };

/** Sent to an item's task once the state is saved. */
export interface Order {
  type: 'order';
  n: number;
  event: TaskEvent;
}

export type BatchEffect = BatchAction | BatchWrite | Order;

/** A step under way: the batch that it changes, and the effects so far. */
export interface BatchDraft {
  batch: Batch;
  world: BatchWorld;
  effects: BatchEffect[];
}
