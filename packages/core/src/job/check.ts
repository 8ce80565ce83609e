/** What aiq finds when it looks at a job's workspace and runs its check. */

import type { NoteStatus } from '../note.ts';
import type { Review } from './review.ts';

export interface CheckResult {
  ok: boolean;
  /** Null if the check was stopped, was killed or could not start. */
  exitCode: number | null;
  timedOut: boolean;
  output: string;
}

/** What to find out after a turn or a milestone. */
export interface Inquiry {
  runsCheck: boolean;
  /** The check has just passed on this tree, and need not run again while the tree is the same. */
  passedOn: string | null;
  /** Whether a file has changed since this time. */
  editsSince: number | null;
  /** Whether the agent has weakened what judges it. */
  wantsCautions: boolean;
  /** No earlier tree is there to compare with, so only a check that fails needs a fingerprint. */
  isFirstLook?: boolean;
  /** Have the work reviewed if all else is well. `open` is what the last review found. */
  review?: { open: string | null; despiteEdits: boolean } | null;
}

export interface Findings {
  /** Fingerprints of the tree before and after the check. Null where one could not be taken. */
  before: string | null;
  after: string | null;
  check: CheckResult | null;
  edited: boolean;
  /** Phrases such as "2 test files were deleted". */
  cautions: string[];
  review?: Review;
}

/** How the check stood before any agent worked. */
export interface FirstCheck {
  outcome: 'passes' | 'fails' | 'cannot-run';
  output: string;
}

/** How the shell and the package managers say that there is no such command. */
const NO_SUCH_COMMAND =
  /^could not start the check|^\S*sh: .*(syntax error|cannot open|can't open)|missing script|command ".*" not found|script not found|no rule to make target|^unknown command|python[\d.]*: no module named|^error: cannot find module[\s\S]*requireStack: \[\]/im;

export function firstCheckOf({ ok, exitCode, output }: CheckResult): FirstCheck {
  const cannotRun = exitCode === 126 || exitCode === 127 || NO_SUCH_COMMAND.test(output);
  return { outcome: ok ? 'passes' : cannotRun ? 'cannot-run' : 'fails', output: ok ? '' : output };
}

export const FIRST_CHECK_WORDS: Record<FirstCheck['outcome'], string> = {
  passes: 'passes already, so it cannot show that the work is done',
  fails: 'fails now',
  'cannot-run': 'cannot be run',
};

/** Failed checks in a row, after the first, with no change to the tree. After these another round is unlikely to help. */
export const MOST_ROUNDS = 3;

/** The tree that the last check left, and for how many rounds the agent has changed nothing. */
export interface Rounds {
  tree: string | null;
  rounds: number;
}

export const NO_ROUNDS: Rounds = { tree: null, rounds: 0 };

/** An agent that says `continue` expects the check to fail, and a fingerprint that failed proves nothing. */
export function afterFailedCheck(last: Rounds, { before, after }: Findings, status: NoteStatus | null): Rounds {
  const unchanged = before !== null && before === last.tree;
  return { tree: after, rounds: unchanged ? last.rounds + (status === 'continue' ? 0 : 1) : 0 };
}

export function checkWords({ ok, timedOut, exitCode }: Omit<CheckResult, 'output'>): string {
  if (ok) return 'passed';
  if (timedOut) return 'ran out of time';
  return exitCode === null ? 'failed' : `failed with exit status ${exitCode}`;
}
