import type { Account, Bench } from '../account.ts';
import type { Notice } from '../episode.ts';
import type { CheckResult, Findings, FirstCheck, Inquiry } from '../job/check.ts';
import type { Remedy, Stuck } from '../job/progress.ts';
import type { Review } from '../job/review.ts';
import type { WrapUpCause } from '../messages.ts';
import type { NoteFacts } from '../note.ts';
import type { Policy } from '../policy.ts';
import type { Ask, Dialog, Signal } from '../signal.ts';
import type { Obstacle } from '../standing.ts';
import type { Conversation } from './launch.ts';
import type { Leftovers } from './leftovers.ts';
import type { Outcome, PendingPrompt, Session, Settings } from './state.ts';

export interface Traits {
  /** How long a wake may take to start a turn before aiq gives up on it and relaunches. */
  wakeMs: number;
  /** The vendor may end a turn near a limit with no error, so that such an end proves nothing. */
  windsDown: boolean;
}

/** What is true outside the session at the moment of an event. */
export interface World {
  now: number;
  policy: Policy;
  accounts: Account[];
  /** The only accounts that may see the workspace, or null for all. */
  allowed: string[] | null;
  /** What checking the accounts ahead of need has found. */
  obstacles: Record<string, Obstacle>;
  traits: Record<string, Traits>;
  /** Someone is attached, and has not left the keyboard for long. */
  userPresent: boolean;
  /** The task or the session that took the workspace while this session was done. */
  occupant: string | null;
  /** The current launch's note. */
  note: NoteFacts | null;
}

/** A signal, or a hook's claim of the mail with this name, with the time at which it happened. */
export interface Heard {
  at: number;
  signal: Signal | { type: 'delivered'; mail: string };
  /** Names the payload of the hook that gave it. */
  hook?: string;
}

/** What a look at a launch's pane and processes found. */
export interface Sight {
  dialog: Dialog | null;
  /** What the CLI's own state files say. */
  peek: 'busy' | 'idle' | 'waiting' | null;
  commands: number;
  /** When the latest of them started. */
  newestCommandAt: number;
  attached: boolean;
}

/** What a launch leaves behind: commands that aiq ended or left running, and the file that has its last screen. */
export interface Remains {
  ended: string[];
  left: string[];
  screen?: string;
}

/** Events of a launch carry its token, and count for nothing once that launch is over. */
export type LaunchEvent = { token: string } & (
  | { type: 'started'; pid: number }
  /** The launch never ran. An obstacle is the account's; anything else might pass. */
  | { type: 'not-started'; reason: string; obstacle: Obstacle | null }
  /** The launch never ran, since the conversation that it was to resume has lost its contents. */
  | { type: 'unresumable' }
  | { type: 'heard'; signals: Heard[] }
  /** The folder through which its hooks report is gone. */
  | { type: 'cut-off' }
  | { type: 'looked'; sight: Sight }
  | { type: 'wake-failed' }
  /** The pane's process died. `status` is null after a signal, or if the pane is gone too. */
  | { type: 'exited'; status: number | null; signalled: boolean; lastLines: string; sight: Sight }
  | { type: 'awaiting-commands'; commands: string[] }
  /** Nothing of the launch runs any more, except what it detached on purpose. */
  | ({ type: 'gone' } & Remains)
);

export type SessionEvent =
  | LaunchEvent
  | { type: 'created' }
  /** A deadline has passed, or the accounts have changed. */
  | { type: 'tick' }
  | { type: 'checked'; id: number; findings: Findings }
  | { type: 'surveyed'; tree: string | null }
  | { type: 'fingerprinted'; tree: string | null }
  | { type: 'drain' }
  | { type: 'stop' }
  | { type: 'say'; text: string }
  | { type: 'pause' }
  /** Goes on after a pause, a halt or the end of the session. With `relaunch`, an agent that runs has the old options. */
  | { type: 'resume'; changes: Partial<Settings>; account: string | null; relaunch?: boolean | undefined }
  /** `fault` is why the new check cannot be run, where that shows without a run. */
  | { type: 'set'; changes: Partial<Pick<Settings, 'until' | 'stopAt'>>; fault?: FirstCheck | null }
  /** A session that is done gets a new job, which `start` describes as if it were a new session. */
  | { type: 'assign'; start: Session }
  /** The user takes the work back, and the present is about to be saved as the next restore point. */
  | { type: 'undo' }
  /** The user is opening the session, and wants an agent in its pane. */
  | { type: 'attach' };

/** What a prompt must hold. The daemon adds the task and the note, which the core never sees. */
export interface Brief {
  prompt: PendingPrompt;
  inbox: string[];
  leftovers: Leftovers;
  /** The conversation starts fresh, and has to be told everything. */
  fresh: boolean;
}

export type State =
  'starting' | 'working' | 'idle' | 'draining' | 'moving' | 'waiting' | 'paused' | 'needs-you' | 'done' | 'stopped';

/** One line of a session's history. */
export type Entry =
  | { type: 'state'; state: State; reason: string | null; account: string | null }
  | {
      type: 'launch';
      token: string;
      account: string;
      from: string | null;
      how: 'new' | 'resume' | 'fresh';
      /** Why it resumes or starts fresh. */
      choice: string | null;
      passedOver: { account: string; reason: string }[];
    }
  | { type: 'model'; account: string; model: string }
  | { type: 'woken'; account: string; cause: string }
  | { type: 'asked'; kind: 'wrap-up' | 'checkpoint' | 'note'; account: string }
  | {
      type: 'launch-ended';
      token: string;
      account: string;
      why: string;
      ended: string[];
      left: string[];
      screen?: string;
      spentPct: Record<string, number>;
    }
  | ({ type: 'check'; command: string; first?: true } & CheckResult)
  /** What aiq declined for an absent user. */
  | ({ type: 'declined' } & Pick<Ask, 'kind' | 'about' | 'detail'>)
  | ({ type: 'stuck'; remedy: Remedy } & Stuck)
  | ({ type: 'review' } & Review)
  | { type: 'undone'; to: number; saved: number }
  | { type: 'message'; text: string }
  | { type: 'task'; text: string }
  | ({ type: 'conversation' } & Pick<Conversation, 'provider' | 'transcript'>)
  | { type: 'resumed' }
  | { type: 'set'; changes: Partial<Pick<Settings, 'until' | 'stopAt'>> }
  | { type: 'ended'; outcome: Outcome };

/** Written in the transaction that saves the state. */
export type Write =
  | { type: 'record'; entry: Entry }
  /** Words of the user, kept for conversations that start fresh. */
  | { type: 'remember'; text: string }
  /** The user has left the conversation for another, so only that one's words count from now on. */
  | { type: 'forget'; conversation: Conversation }
  | ({ type: 'bench'; account: string } & Pick<Bench, 'until' | 'scope' | 'cause'>)
  /** What an ended launch has used beyond the account's readings, by window. */
  | { type: 'unread'; account: string; pct: Record<string, number> };

/** Done after the state is saved. Each is safe to repeat. */
export type Action =
  | { type: 'start'; token: string; conversation: string | null; brief: Brief | null }
  | { type: 'wake'; token: string; id: number; brief: Brief | { ask: WrapUpCause } }
  | { type: 'end'; token: string }
  | { type: 'look'; token: string }
  /** Get a new reading of the launch's account. */
  | { type: 'poll'; token: string }
  /** Keep the note of a launch that has ended. */
  | { type: 'archive'; token: string }
  | { type: 'check'; id: number; inquiry: Inquiry }
  /** Take a fingerprint of the tree, to tell whether the job advances. */
  | { type: 'survey' }
  | { type: 'restore-point'; n: number; label: string }
  | { type: 'fingerprint' }
  /** Refresh what is known of the accounts that the session could move to. */
  | { type: 'scout' }
  /** The pane has no agent: make sure that it exists, to show why. */
  | { type: 'show' }
  | Notice
  | { type: 'close' };

export type Effect = Write | Action;

export type ActionOf<Type> = Extract<Action, { type: Type }>;
