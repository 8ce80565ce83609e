/**
 * A session's state, which is stored as JSON. Each record is read-only except in the file of its name in records/,
 * so a field's changes are all in one place. launch.ts has the records of a launch.
 */

import type { Burn } from '../burn.ts';
import type { Episode } from '../episode.ts';
import type { Intent, Tier } from '../intent.ts';
import type { Findings, FirstCheck, Rounds } from '../job/check.ts';
import { NO_ROUNDS } from '../job/check.ts';
import type { Progress, Stuck } from '../job/progress.ts';
import { newProgress } from '../job/progress.ts';
import type { Reviews } from '../job/review.ts';
import { NO_REVIEWS } from '../job/review.ts';
import type { ContinueCause, FailedCheck } from '../messages.ts';
import type { NoteFacts } from '../note.ts';
import type { Obstacle } from '../standing.ts';
import type { Conversation, Launch } from './launch.ts';
import type { Leftovers } from './leftovers.ts';
import { NO_LEFTOVERS } from './leftovers.ts';

export interface Session {
  id: string;
  workspace: string;
  createdAt: number;
  settings: Readonly<Settings>;
  /** Null for a session with neither a task nor a check, whose agent is never told to go on of aiq's own accord. */
  job: Readonly<Job> | null;
  counters: Readonly<Counters>;
  launch: Readonly<Launch> | null;
  route: Readonly<Route>;
  continuity: Readonly<Continuity>;
  prompts: Readonly<Prompts>;
  failures: Readonly<Failures>;
  verdict: Readonly<Verdict>;
  quotaWait: Readonly<QuotaWait> | null;
  usage: Readonly<Usage>;
  outlook: Readonly<Outlook>;
  episode: Readonly<Episode> | null;
  /** The user has paused it. */
  paused: boolean;
  /** Set once the session is to end. It has ended at `endedAt`. */
  outcome: Outcome | null;
  endedAt: number | null;
}

export type Outcome = 'stopped' | 'quit' | 'stop-time';

/** What the user asked for. */
export interface Settings {
  providers: string[];
  /** The user named a provider, so `providers` is an order of preference. */
  ordered: boolean;
  intent: Intent;
  until: string | null;
  review: boolean;
  stopAt: number | null;
}

export interface Job {
  /** Null while there is no check, or until it has run before the agent's start. */
  firstCheck: FirstCheck | null;
  progress: Progress;
  /** The ids of the mails that give the rules, and that say that the agent is stuck, until a hook claims them. */
  rulesId: number | null;
  warningId: number | null;
  /** What aiq has declined since the user last acted. */
  declined: number;
  reviews: Reviews;
}

export const newJob = (): Job => ({
  firstCheck: null,
  progress: newProgress(),
  rulesId: null,
  warningId: null,
  declined: 0,
  reviews: NO_REVIEWS,
});

/** The last number that was given to each kind of thing. Messages, wakes and checks share `serial`. */
export type Counters = Record<'serial' | 'launches' | 'restorePoints', number>;

/** Where the work is, and where it should go next. */
export interface Route {
  /** The account of the latest launch. */
  account: string | null;
  /** Taken whenever it can work at all. */
  preferred: string | null;
  /** Taken only if no other account can work. */
  avoided: string | null;
  /** The user asked for a move. */
  draining: boolean;
  /** The account that an idle agent keeps to, since the vendor would not open its conversation on another. */
  tiedTo: string | null;
  /** By account id or provider. Those with `until` lapse then, and `times` counts them in a row. */
  obstacles: Readonly<Record<string, Obstacle & { until?: number; times?: number }>>;
}

/** What a successor starts from. */
export interface Continuity {
  conversation: Conversation | null;
  handoff: Handoff | null;
  /** Commands of earlier launches that the agent has not been told of. */
  leftovers: Leftovers;
  /** Why the next launch may not resume the conversation. */
  freshReason: string | null;
  /** This conversation itself replaced one that could not be resumed, so another fresh start would not help. */
  restarted: boolean;
  /** The conversation ends in a wrap-up that its agent never got through, which a resume may put after the new prompt. */
  staleWrapUp: boolean;
  /** When the user last left a conversation for another. The task and the notes from before then are void. */
  clearedAt: number | null;
}

/** The last launch that did any work. */
export interface Handoff {
  token: string;
  account: string;
  /** `current` is a note that the agent wrote after its last edit. */
  note: 'current' | 'stale' | 'none';
}

/** What the agent has yet to be told. */
export interface Prompts {
  /** It stays pending until the model has answered it. */
  pending: Readonly<PendingPrompt> | null;
  /** From `aiq long say`. */
  inbox: readonly { id: number; text: string }[];
}

export type PendingPrompt =
  /** A first prompt, sent as it is. Null stands for the session's task. */
  | { kind: 'prompt'; text: string | null }
  /** `refused` holds what the user typed and the vendor did not answer. */
  | { kind: 'continue'; cause: ContinueCause; refused: string | null; check: FailedCheck | null; stuck?: Stuck };

export interface Failures {
  /** The account of each launch in a row that crashed or never got going. */
  launches: readonly string[];
  /** Turns in a row that ended in an error. */
  turns: number;
  /** The time until the next try. One that names an account holds only that one back. */
  pause: { until: number; why: string; account?: string } | null;
}

/** How the work stands after the agent's last turn. */
export interface Verdict {
  halt: Halt | null;
  /** The last turn ended where the vendor may have wound it down, and the agent could not be asked about it. */
  inDoubt: boolean;
  judging: Readonly<Judging> | null;
  /** The id of the inquiry that is under way: for `judging`, or else the check before the agent's start. */
  checkId: number | null;
  unchanged: Rounds;
  /** The tree on which the check passed after the agent's last turn. */
  passedOn: string | null;
}

/** A turn that has ended, until it is decided what follows. It can outlast its launch. */
export interface Judging {
  endedAt: number;
  /** Null unless it was written after the last prompt. */
  note: NoteFacts | null;
  /** A call that can change a file began after the note was written. */
  noteInDoubt: boolean;
  cut: ContinueCause | null;
  asked: boolean;
  findings: Findings | null;
  /** It was left to its background work, after which earlier findings are out of date. */
  awaited: boolean;
}

/** No agent is put to work until the user acts. */
export type Halt =
  | { kind: 'done'; reason: string }
  | {
      kind: 'needs-you';
      cause: 'blocked' | 'check' | 'crashes' | 'error' | 'tree-changed' | 'stuck' | 'review';
      reason: string;
      /** Words from the pane or the vendor. They may hold code, so they stay out of notifications. */
      detail: string | null;
      /** When aiq tries again by itself. */
      retryAt: number | null;
    };

/** When the current wait for quota began, the working tree then, and whether it has been compared with the tree now. */
export interface QuotaWait {
  since: number;
  tree: string | null;
  compared: 'no' | 'asked' | 'same';
}

export interface Usage {
  burn: Burn;
  /** By provider, the tier that its CLI last ran. */
  tiers: Readonly<Record<string, Tier>>;
}

/** What each step works out anew. */
export interface Outlook {
  wait: Wait | null;
  /** A stall that the user should look at. */
  stall: { reason: string; detail: string | null } | null;
  /** Why an agent that has ended its turn is left as it is. */
  lull: { kind: 'user-present' } | { kind: 'background'; until: number } | null;
  /** When the account will run low at the recorded pace, and where the session would go now. */
  forecast: { lowAt: number | null; next: string | null } | null;
  /** When the session next needs a `tick`. */
  wakeAt: number | null;
}

/** Why a pending prompt is not sent. */
export type Wait =
  | { kind: 'quota'; account: string; until: number | null; toKeepConversation: boolean; why: string }
  | { kind: 'pause'; until: number; why: string }
  | { kind: 'no-account'; why: string }
  | { kind: 'workspace'; occupant: string };

export const NO_OUTLOOK: Outlook = { wait: null, stall: null, lull: null, forecast: null, wakeAt: null };

export interface SessionStart extends Settings, Pick<Session, 'id' | 'workspace'> {
  hasTask: boolean;
  account: string | null;
  conversation: Conversation | null;
  obstacles: Record<string, Obstacle>;
}

export function newSession(start: SessionStart, now: number): Session {
  const { id, workspace, hasTask, account, conversation, obstacles, ...settings } = start;
  return {
    id,
    workspace,
    createdAt: now,
    settings,
    job: hasTask || settings.until !== null ? newJob() : null,
    counters: { serial: 0, launches: 0, restorePoints: 0 },
    launch: null,
    route: { account: null, preferred: account, avoided: null, draining: false, tiedTo: null, obstacles },
    continuity: {
      conversation,
      handoff: null,
      leftovers: NO_LEFTOVERS,
      freshReason: null,
      restarted: false,
      staleWrapUp: false,
      clearedAt: null,
    },
    prompts: { pending: hasTask ? { kind: 'prompt', text: null } : null, inbox: [] },
    failures: { launches: [], turns: 0, pause: null },
    verdict: { halt: null, inDoubt: false, judging: null, checkId: null, unchanged: NO_ROUNDS, passedOn: null },
    quotaWait: null,
    usage: { burn: {}, tiers: {} },
    outlook: NO_OUTLOOK,
    episode: null,
    paused: false,
    outcome: null,
    endedAt: null,
  };
}

/** How many of the failed launches in a row were on this account. One account's fault is not held against another. */
export const failuresOn = ({ failures }: Session, account: string): number =>
  failures.launches.filter((id) => id === account).length;
