/** What `aiq long report --json` prints and the dashboard shows. Types only. Times are ISO strings. */
import type { NoteStatus } from '@aiq/core/note';
import type { Entry, State } from '@aiq/core/session/protocol';
import type { Outcome } from '@aiq/core/session/state';
import type { Changes } from '@aiq/workspace/git/changes';

export interface Moment {
  at: string;
  kind:
    | 'start'
    | 'move'
    | 'restart'
    | 'wait'
    | 'pause'
    | 'needs-you'
    | 'done'
    | 'branch'
    | Exclude<Entry['type'], 'state' | 'launch'>;
  account: string | null;
  summary: string;
  /** Further lines: why a successor resumed or started fresh, and why accounts were passed over. */
  details: string[];
  /** How long a wait lasted, or has so far. */
  seconds: number | null;
}

export interface TimeSpent {
  worked_seconds: number;
  /** For quota, or between tries. */
  waited_seconds: number;
  moving_seconds: number;
  idle_seconds: number;
  needs_you_seconds: number;
  /** Work that was under way while the daemon or the machine was down or asleep. It is in no other figure. */
  down_seconds: number;
}

export interface AccountUse {
  account: string;
  launches: number;
  worked_seconds: number;
  /** By window. It passes 100 where the work spanned a reset. */
  used_pct: Record<string, number>;
}

export interface ReportedCommand {
  at: string;
  account: string;
  command: string;
}

export interface ReportedPoint {
  n: number;
  at: string;
  label: string;
  ref: string;
  commit: string;
  /** Files that it does not hold. */
  skipped: string[];
  /** Shell commands. */
  inspect: string;
  restore: string;
}

export interface GitReport {
  changes: (Changes & { added: number; deleted: number; flagged_tests: string[] }) | null;
  restore_points: ReportedPoint[];
  /** Null where the start of the job is not on record. Commands are for a shell. */
  git: {
    /** Null where HEAD is detached. */
    branch: string | null;
    start_commit: string | null;
    diff: string;
    undo: string;
    /** For a session in a worktree: brings its work into the user's checkout. */
    merge: string | null;
    /** Files that git ignored at the start and no longer does. */
    exposed: string[];
    /** The changes of branch under the agent. */
    switches: { at: string; from: string; to: string }[];
    /** The restore point that the last undo returned to, while no work has followed. */
    undone_to: number | null;
  } | null;
  /** Why there are no changes or restore points to show. */
  git_problem: string | null;
}

export interface FileDiff {
  /** The lines of a patch, from its first `@@`. */
  hunks: string;
  /** It is too long, and this is only its start. */
  cut: boolean;
}

export interface Report extends GitReport {
  id: string;
  workspace: string;
  task: string | null;
  state: State;
  /** A session that was done stays `done` here after it is stopped. */
  outcome: 'running' | 'done' | 'needs-you' | Outcome;
  reason: string | null;
  /** What the agent last said. */
  last_words: string | null;
  account: string | null;
  started_at: string;
  /** When it was done or ended. */
  ended_at: string | null;
  needs_you: string[];
  time: TimeSpent;
  accounts: AccountUse[];
  timeline: Moment[];
  /** The questions, permissions and changes of mode that aiq declined while nobody was there. */
  decided: Moment[];
  commands: { ended: ReportedCommand[]; left_running: ReportedCommand[] };
  until: string | null;
  /** The last run of `until`. */
  check: {
    at: string;
    command: string;
    ok: boolean;
    exit_code: number | null;
    timed_out: boolean;
    output: string;
    runs: number;
    failures: number;
  } | null;
  note: { at: string; status: NoteStatus; text: string } | null;
}
