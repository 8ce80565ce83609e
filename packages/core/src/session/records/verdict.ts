import type { Halt, Verdict } from '../state.ts';

type NeedsYou = Extract<Halt, { kind: 'needs-you' }>;

export function needUser(
  verdict: Verdict,
  cause: NeedsYou['cause'],
  reason: string,
  more: Partial<NeedsYou> = {},
): void {
  verdict.halt = { kind: 'needs-you', cause, reason, detail: null, retryAt: null, ...more };
}

export function declareDone(verdict: Verdict, reason: string): void {
  verdict.halt = { kind: 'done', reason };
}

export function clearHalt(verdict: Verdict): void {
  verdict.halt = null;
}

export function setInDoubt(verdict: Verdict, inDoubt: boolean): void {
  verdict.inDoubt = inDoubt;
}

/** Null makes the result of a running check count for nothing. */
export function awaitCheck(verdict: Verdict, id: number | null): void {
  verdict.checkId = id;
}

export function countFailedCheck(verdict: Verdict, tree: string | null): void {
  verdict.unchanged = { tree, rounds: tree === verdict.unchanged.tree ? verdict.unchanged.rounds + 1 : 0 };
}

export function clearVerdict(verdict: Verdict): void {
  Object.assign(verdict, { halt: null, checkId: null, unchanged: { tree: null, rounds: 0 } });
}
