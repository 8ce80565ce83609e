/** One run of a vendor's CLI in a session. As in state.ts, each record has its one writer in records/. */

import type { WrapUpCause } from '../messages.ts';
import type { NoteFacts } from '../note.ts';
import type { AgentId, Ask, Dialog, Failure, WakeUp } from '../signal.ts';
import type { Tally } from '../spending/tally.ts';
import { newTally } from '../spending/tally.ts';

export interface Launch {
  token: string;
  account: string;
  provider: string;
  /** No launch came before it, so the user is probably watching. */
  first: boolean;
  resumed: boolean;
  startedAt: number;
  cli: Readonly<CliFacts>;
  work: Readonly<Work>;
  words: Readonly<Words>;
  mail: Readonly<Mail>;
  meter: Readonly<Meter>;
  pane: Readonly<PaneFacts>;
  asks: readonly Readonly<OpenAsk>[];
  /** Its requests wait, for the user or for whatever else has the workspace. */
  paused: boolean;
  ending: Readonly<LaunchEnding> | null;
}

export type Conversation = Readonly<{ provider: string; id: string; transcript: string; tokens: number | null }>;

export interface CliFacts {
  pid: number | null;
  conversation: Conversation | null;
  /** The model has answered at least once, which is when a launch counts. */
  answered: boolean;
  heardAt: number;
  /** When the CLI last said that the user was quitting, which it also says of a conversation that was only left. */
  quitAt: number;
  /** When a hook last told of work. */
  hookedAt: number;
  /** The last response in the transcript. */
  recorded: { id: string; at: number } | null;
}

/** Where the main agent stands. `failure` says how its last turn died. */
export type Turn =
  | { kind: 'idle'; failure: Failure | null }
  /** aiq's prompt is on its way, as an argument of the launch or as a wake. */
  | { kind: 'prompting'; via: 'launch' | 'wake'; since: number; failure: Failure | null }
  /** The CLI has taken that prompt, and the model has yet to answer it. */
  | { kind: 'submitted' }
  | { kind: 'working' }
  /** Its next request waits until its account has quota again. */
  | { kind: 'held' }
  /** The turn is over, and is judged from `at` on, once the subagents and the user's own hooks are through. */
  | { kind: 'ended'; at: number; says?: NoteFacts | null };

export interface Work {
  turn: Readonly<Turn>;
  /** Open tool calls by id. */
  tools: Readonly<Record<string, { agent: AgentId; since: number }>>;
  subagents: readonly string[];
  /** A wrap-up or a refusal has stopped a subagent since the main agent's last request. */
  subagentsCut: boolean;
  /** When the latest call that could change a file began. */
  editedAt: number;
  /** As of the end of the last turn. */
  wakeUps: readonly WakeUp[];
}

/** Something that the agent of a job wants from the user, whose hook waits. */
export interface OpenAsk extends Ask {
  /** Names the hook's payload. */
  hook: string;
  askedAt: number;
  /** What the hook is to tell the agent. The ask is over once it has one. */
  reply: string | null;
}

/** The user's words on their way to the model. */
export interface Words {
  /** When the agent was last given new instructions, which void the status of an earlier note. */
  promptedAt: number;
  /** When the last note that aiq has acted on was written. */
  judgedAt: number;
  /** What the user typed, until the model answers it. */
  unanswered: string | null;
  /** Messages from the inbox that reached the CLI and are not answered yet. */
  carrying: readonly number[];
  /** Messages in a wake that another prompt got ahead of. They count as carried if the wake still arrives. */
  overtaken: readonly number[];
}

/** What aiq has left for the launch's hooks to give the agent, besides the inbox. */
export interface Mail {
  noteRequest: Readonly<NoteRequest> | null;
  /** The id of the mail that tells an agent which was held to go on, until a hook claims it. */
  goOnId: number | null;
  /** That mail cancels a wrap-up of the last launch, so a turn that ends without it may have ended for that. */
  cancelsWrapUp: boolean;
  /** A turn died with a wrap-up in it, and none has ended well since. */
  refusedWrapUp?: boolean;
}

export type NoteRequest = { id: number; postedAt: number; deliveredAt: number | null } & (
  | { kind: 'wrap-up'; cause: WrapUpCause }
  | { kind: 'checkpoint' }
);

/** What the launch uses of its account. */
export interface Meter extends Tally {
  low: boolean;
  /** Each model request waits for the daemon. */
  guarded: boolean;
  /** The requests that the guard has yet to let go. */
  atGate: readonly { agent: AgentId; at: number }[];
  workedMs: number;
  /** Since when working time has not been added to `workedMs`. */
  workingSince: number | null;
}

/** What is known of the pane, from hooks and from looks at it. */
export interface PaneFacts {
  dialog: Dialog | null;
  lookedAt: number;
  /** What the latest look found. */
  seen: { at: number; busy: boolean; commands: number; newestCommandAt: number; attached: boolean } | null;
  /** The last time at which nothing waited for an absent user. */
  attendedAt: number;
  /** When a look last found a command running. */
  commandSeenAt: number;
}

/** The end of a launch is under way: its commands have until `graceUntil`, then all of it is ended. */
export interface LaunchEnding {
  why: string;
  graceUntil: number;
  /** The commands that it waits for. */
  commands: string[];
}

type LaunchStart = Pick<Launch, 'token' | 'account' | 'provider' | 'first' | 'resumed'> &
  Pick<Words, 'carrying'> & { hasPrompt: boolean };

export const newLaunch = ({ hasPrompt, carrying, ...start }: LaunchStart, now: number): Launch => ({
  ...start,
  startedAt: now,
  cli: { pid: null, conversation: null, answered: false, heardAt: now, quitAt: 0, hookedAt: now, recorded: null },
  work: {
    turn: hasPrompt ? { kind: 'prompting', via: 'launch', since: now, failure: null } : { kind: 'idle', failure: null },
    tools: {},
    subagents: [],
    subagentsCut: false,
    editedAt: 0,
    wakeUps: [],
  },
  words: { promptedAt: 0, judgedAt: 0, unanswered: null, carrying, overtaken: [] },
  mail: { noteRequest: null, goOnId: null, cancelsWrapUp: false },
  meter: { ...newTally(), low: false, guarded: false, atGate: [], workedMs: 0, workingSince: null },
  pane: { dialog: null, lookedAt: now, seen: null, commandSeenAt: 0, attendedAt: now },
  asks: [],
  paused: false,
  ending: null,
});

export const turnIs = ({ work }: Launch, ...kinds: Turn['kind'][]): boolean => kinds.includes(work.turn.kind);

export const isInTurn = (launch: Launch): boolean => turnIs(launch, 'submitted', 'working', 'held');

/** A prompt of aiq's has been sent, and not answered. */
export const awaitsAnswer = (launch: Launch): boolean => turnIs(launch, 'prompting', 'submitted');

/** The CLI has yet to submit the prompt that it was started with. */
export const awaitsLaunchPrompt = ({ work: { turn } }: Launch): boolean =>
  turn.kind === 'prompting' && turn.via === 'launch';

/** The main agent is in a turn, or a subagent is running. */
export const isBusy = (launch: Launch): boolean => isInTurn(launch) || launch.work.subagents.length > 0;

/** Nothing runs, no prompt is on its way, and no turn waits to be judged. */
export const isIdle = (launch: Launch): boolean => turnIs(launch, 'idle') && !isBusy(launch);

/** No request of the launch may go out. */
export const isHeldBack = (launch: Launch): boolean =>
  turnIs(launch, 'held') || launch.paused || launch.ending !== null;

/** Time passes as work. */
export const isAtWork = (launch: Launch): boolean => isBusy(launch) && !turnIs(launch, 'held') && !launch.paused;

export const lastFailure = ({ work: { turn } }: Launch): Failure | null => ('failure' in turn ? turn.failure : null);

/** The wrap-up that the agent has been sent, whether or not it has read it. */
export const wrapUpOf = ({ mail: { noteRequest } }: Launch) => (noteRequest?.kind === 'wrap-up' ? noteRequest : null);
