import type { Findings } from '../../job/check.ts';
import { afterFailedCheck, NO_ROUNDS } from '../../job/check.ts';
import type { NoteStatus } from '../../note.ts';
import type { Halt, Judging, Verdict } from '../state.ts';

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

export function beginJudging(verdict: Verdict, judging: Omit<Judging, 'findings' | 'awaited'>): void {
  Object.assign(verdict, { judging: { ...judging, findings: null, awaited: false }, checkId: null });
}

export function changeJudging(verdict: Verdict, change: Partial<Judging>): void {
  verdict.judging &&= { ...verdict.judging, ...change };
}

/** The result of an inquiry that is under way will count for nothing. */
export function endJudging(verdict: Verdict): void {
  Object.assign(verdict, { judging: null, checkId: null });
}

/** The check or the tree may have changed, so what aiq found, or is finding, counts for nothing. */
export function forgetFindings(verdict: Verdict): void {
  changeJudging(verdict, { findings: null });
  Object.assign(verdict, { checkId: null, passedOn: null, unchanged: NO_ROUNDS });
}

export function awaitCheck(verdict: Verdict, id: number | null): void {
  verdict.checkId = id;
}

export function rememberPass(verdict: Verdict, tree: string | null): void {
  verdict.passedOn = tree;
}

export function countFailedCheck(verdict: Verdict, findings: Findings, status: NoteStatus | null): void {
  verdict.unchanged = afterFailedCheck(verdict.unchanged, findings, status);
}

export function clearVerdict(verdict: Verdict): void {
  // The check before the agent's start goes on.
  if (verdict.judging) endJudging(verdict);
  Object.assign(verdict, { halt: null, unchanged: NO_ROUNDS });
}
