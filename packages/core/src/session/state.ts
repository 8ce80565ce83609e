import type { Burn } from '../burn.ts';
import type { Intent } from '../intent.ts';
import type { ContinueCause, FailedCheck, WrapUpCause } from '../messages.ts';
import type { Dialog, Failure } from '../signal.ts';
import type { Obstacle } from '../standing.ts';

/** What the agent is owed before it will work. It stays due until the model has answered it. */
export type Due =
  /** A first prompt, sent as it is. Null stands for the session's task. */
  | { kind: 'prompt'; text: string | null }
  | { kind: 'continue'; cause: ContinueCause; refused: string | null; check: FailedCheck | null };

export interface Conversation {
  provider: string;
  id: string;
  transcript: string;
  tokens: number | null;
}

/** A request for the note. It is mail until a hook claims it. */
export type Ask = { id: number; postedAt: number; deliveredAt: number | null } & (
  | { kind: 'wrap-up'; cause: WrapUpCause }
  | { kind: 'checkpoint' }
);

/** A prompt on its way to the agent. */
export interface Sending {
  via: 'launch' | 'wake';
  since: number;
  submitted: boolean;
}

/** The end of a launch is under way: its commands have until `graceUntil`, then all of it is ended. */
export interface Ending {
  why: string;
  graceUntil: number;
  /** The commands that it waits for. */
  commands: string[];
}

export interface Launch {
  token: string;
  account: string;
  provider: string;
  /** No launch came before it, so the user is probably watching. */
  first: boolean;
  resumed: boolean;
  startedAt: number;
  pid: number | null;
  conversation: Conversation | null;
  /** The model has answered at least once, which is when a launch counts. */
  answered: boolean;
  sending: Sending | null;
  /** The main agent is in a turn. */
  working: boolean;
  /** When the main agent ended a turn that has not been judged yet. */
  turnEndedAt: number | null;
  /** How the last turn died. */
  failure: Failure | null;
  /** Open tool calls by id. */
  tools: Record<string, { agent: string | null; since: number }>;
  subagents: string[];
  /** A wrap-up or a refusal has stopped a subagent since the main agent's last request. */
  subagentsCut: boolean;
  /** When a note's status last became void. */
  promptedAt: number;
  /** When the latest call that could change a file began. */
  editedAt: number;
  heardAt: number;
  /** The user's prompt, until the model answers it. */
  unanswered: string | null;
  /** Messages from the inbox that reached the CLI and are not answered yet. */
  carrying: number[];
  /** Messages in a wake that another prompt got ahead of. They count as carried if the wake still arrives. */
  overtaken: number[];
  low: boolean;
  ask: Ask | null;
  /** Each model request waits for the daemon. */
  guarded: boolean;
  /** Its requests wait at the gate until its account has quota again. */
  held: boolean;
  /** The id of the mail that tells an agent which was held to go on, until a hook claims it. */
  goOn: number | null;
  /** When each request that no reading covers yet was sent. */
  requests: number[];
  /** The last reading of each window, and how much of it has gone since the launch began. */
  meters: Record<string, { observedAt: number; usedPct: number; spentPct: number }>;
  workedMs: number;
  dialog: Dialog | null;
  lookedAt: number;
  /** What the latest look at the pane found. */
  seen: { at: number; commands: number; attached: boolean } | null;
  /** When a look last found a command running. */
  commandSeenAt: number;
  /** When the CLI last said that the user was quitting, which it also says of a conversation that was only left. */
  quitAt: number;
  ending: Ending | null;
}

/** What the last launch that did any work leaves to a successor. */
export interface Handoff {
  token: string;
  account: string;
  /** `current` is a note that the agent wrote after its last edit. */
  note: 'current' | 'stale' | 'none';
}

/** No agent is put to work until the user acts. */
export type Halt =
  | { kind: 'done'; reason: string }
  | {
      kind: 'needs-you';
      cause: 'blocked' | 'check' | 'crashes' | 'error' | 'tree-changed';
      reason: string;
      /** Words from the pane or the vendor. They may hold code, so they stay out of notifications. */
      detail: string | null;
      /** When aiq tries again by itself. */
      retryAt: number | null;
    };

/** Why work that is due does not start. Derived anew at every step. */
export type Wait =
  | { kind: 'quota'; account: string; until: number | null; toKeepConversation: boolean; why: string }
  | { kind: 'pause'; until: number; why: string }
  | { kind: 'no-account'; why: string };

export type Outcome = 'stopped' | 'quit' | 'stop-time';

export interface Session {
  id: string;
  workspace: string;
  createdAt: number;
  providers: string[];
  /** The user named a provider, so `providers` is an order of preference. */
  ordered: boolean;
  intent: Intent;
  until: string | null;
  stopAt: number | null;

  /** Numbers messages and checks. */
  serial: number;
  launches: number;
  restorePoints: number;
  launch: Launch | null;
  /** The account of the latest launch. */
  account: string | null;
  conversation: Conversation | null;
  handoff: Handoff | null;
  /** Commands of earlier launches that the agent has not been told of. */
  leftovers: { ended: string[]; left: string[] };
  due: Due | null;
  /** From `aiq long say`. */
  inbox: { id: number; text: string }[];
  halt: Halt | null;
  wait: Wait | null;
  /** When the current wait for quota began, and the working tree then. */
  waiting: { since: number; tree: string | null; compared: 'no' | 'asked' | 'same' } | null;
  /** A pause that names an account holds only that one back. */
  pause: { until: number; why: string; account?: string } | null;
  /** The account to go back to while it can work, and the one that the user drained. */
  prefer: string | null;
  shun: string | null;
  drain: boolean;
  /** Why the next launch may not resume the conversation. */
  fresh: string | null;
  /** This conversation itself replaced one that could not be resumed, so another fresh start would not help. */
  restarted: boolean;
  /** The account that an idle agent keeps to, since the vendor would not open its conversation on another. */
  tiedTo: string | null;
  /** By account id or provider. Those with `until` lapse then. */
  obstacles: Record<string, Obstacle & { until?: number }>;
  /** Launches in a row that crashed or never got going, and turns in a row that ended in an error. */
  failedLaunches: number;
  failedTurns: number;
  /** The accounts of the latest failed launches. */
  failedOn: string[];
  /** The last turn ended where the vendor may have wound it down, and the agent could not be asked about it. */
  inDoubt: boolean;
  checking: number | null;
  /** Failed checks in a row that found the same tree. */
  stuck: { tree: string | null; rounds: number };
  burn: Burn;
  /** By account, the requests of earlier launches that no reading covered when they ended. */
  unread: Record<string, number[]>;
  /** When the account will run low at the recorded pace, and where the session would go now. */
  outlook: { lowAt: number | null; next: string | null } | null;
  /** A stall that the user should look at. Derived anew at every step. */
  stall: string | null;
  /** The stretch of waiting, needing the user or being done that is under way, which is announced once. */
  episode: { key: string; since: number; told: boolean } | null;
  /** Set once the session is to end. It has ended at `endedAt`. */
  outcome: Outcome | null;
  endedAt: number | null;
  /** Since when working time has not been counted. */
  busySince: number | null;
  /** When the session next needs a `tick`. */
  wakeAt: number | null;
}

export interface SessionStart extends Pick<Session, 'id' | 'workspace' | 'providers' | 'ordered' | 'intent'> {
  until: string | null;
  stopAt: number | null;
  hasTask: boolean;
  account: string | null;
  conversation: Conversation | null;
  obstacles: Record<string, Obstacle>;
}

export function newSession({ hasTask, account, ...start }: SessionStart, now: number): Session {
  return {
    ...start,
    createdAt: now,
    serial: 0,
    launches: 0,
    restorePoints: 0,
    launch: null,
    account: null,
    handoff: null,
    leftovers: { ended: [], left: [] },
    due: hasTask ? { kind: 'prompt', text: null } : null,
    inbox: [],
    halt: null,
    wait: null,
    waiting: null,
    pause: null,
    prefer: account,
    shun: null,
    drain: false,
    fresh: null,
    restarted: false,
    tiedTo: null,
    failedLaunches: 0,
    failedTurns: 0,
    failedOn: [],
    inDoubt: false,
    checking: null,
    stuck: { tree: null, rounds: 0 },
    burn: {},
    unread: {},
    outlook: null,
    stall: null,
    episode: null,
    outcome: null,
    endedAt: null,
    busySince: null,
    wakeAt: null,
  };
}

/** The agent or one of its subagents is at work. */
export const isBusy = (launch: Launch): boolean => launch.working || launch.subagents.length > 0;

/** No request of the launch may go out. */
export const isHeldBack = (launch: Launch): boolean => launch.held || launch.ending !== null;

/** Time passes as work. */
export const isAtWork = (launch: Launch): boolean => isBusy(launch) && !launch.held;

/** How many of the failed launches in a row were on this account. One account's fault is not held against another. */
export const failuresOn = ({ failedLaunches, failedOn }: Session, account: string): number =>
  failedLaunches === 0 ? 0 : failedOn.slice(-failedLaunches).filter((id) => id === account).length;
