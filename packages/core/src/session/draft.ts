import type { Effect, Entry, World } from './protocol.ts';
import type { Halt, Session } from './state.ts';

/** One step in the making: a private copy of the session to change, and the effects so far. */
export interface Draft {
  s: Session;
  w: World;
  effects: Effect[];
  /** How many model requests this step has heard of. On a guarded account they wait at the gate for its outcome. */
  gated: number;
}

/** Whether `at` has come. If not, the session is woken then, so that no deadline can be forgotten. */
export function reached({ s, w }: Draft, at: number): boolean {
  if (w.now >= at) return true;
  s.wakeAt = Math.min(s.wakeAt ?? at, at);
  return false;
}

export function record(d: Draft, entry: Entry): void {
  d.effects.push({ type: 'record', entry });
}

export function saveTree(d: Draft, label: string): void {
  d.effects.push({ type: 'restore-point', n: ++d.s.restorePoints, label });
}

/** The work goes on elsewhere if it can, even if the user or an earlier step had chosen this account. */
export function shun({ s }: Draft, account: string | null): void {
  s.shun = account;
  s.prefer = null;
}

type NeedsYou = Extract<Halt, { kind: 'needs-you' }>;

export function needUser({ s }: Draft, cause: NeedsYou['cause'], reason: string, more: Partial<NeedsYou> = {}): void {
  s.halt = { kind: 'needs-you', cause, reason, detail: null, retryAt: null, ...more };
}

export function finish(d: Draft, reason: string): void {
  d.s.halt = { kind: 'done', reason };
  d.s.due = null;
  saveTree(d, 'done');
}

/** The user has taken a hand, so whatever made aiq stand still no longer holds. */
export function reopen({ s, w }: Draft): void {
  s.halt = null;
  s.pause = null;
  s.checking = null;
  s.failedLaunches = 0;
  s.failedTurns = 0;
  s.stuck = { tree: null, rounds: 0 };
  if (s.waiting) s.waiting.compared = 'same';
  if (s.stopAt !== null && s.stopAt <= w.now) s.stopAt = null;
}
