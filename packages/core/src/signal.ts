import type { QuotaWindow } from './account.ts';
import type { IntentChange, Tier } from './intent.ts';
import type { Call } from './job/progress.ts';
import type { Denial } from './sandbox.ts';

/**
 * Why a turn died.
 * `limit`: a quota window is spent. `throttle`: a refusal for rate that is not known to be quota; a `limit` may follow
 * for the same turn once the vendor's records say so. `server`: overload, a 5xx or no network. `history`: the vendor
 * cannot read the conversation so far, or it has outgrown the context.
 */
export type Failure = 'limit' | 'throttle' | 'signed-out' | 'server' | 'history' | 'other';

/** Something on screen that waits for a key. `about` completes "The agent is waiting for ...". */
export interface Dialog {
  kind: 'limit' | 'sign-in' | 'account-switch' | 'start-up' | 'permission' | 'question' | 'other';
  about: string;
}

/** What an agent wants from the user. Its hook waits for aiq's reply in a job. */
export interface Ask {
  /** A `departure` is a step into plan mode or another worktree. */
  kind: 'permission' | 'question' | 'departure';
  agent: AgentId;
  /** As a dialog's. */
  about: string;
  /** The question or the command, in the agent's own words. */
  detail: string;
  /** The CLI shows its dialog only once the hook has given way. */
  hidden: boolean;
  /** The hook's event, which decides the form of a reply. */
  via: 'PermissionRequest' | 'PreToolUse';
}

/** A prompt that the agent has scheduled for itself. */
export interface WakeUp {
  recurring?: boolean | undefined;
  /** The CLI may submit other words than `prompt`. */
  reworded?: boolean;
  prompt: string;
  at: number;
}

/** What a refusal says of the limit that it met. */
export interface Limit {
  resetsAt?: number;
  scope?: QuotaWindow['scope'];
  needsCredits?: true;
}

export interface Reading {
  windows: QuotaWindow[];
  /** `not-now` may have a passing cause, so it only confirms an earlier `false`. */
  canBill?: boolean | 'not-now';
  /** The response that it came with was paid for. */
  billed?: boolean;
}

/** Null is the main agent; a subagent has the vendor's id for it. */
export type AgentId = string | null;

/** What a running vendor CLI reports, in words common to all vendors. */
export type Signal =
  /** The CLI is in this conversation from now on. A `fork` goes on from the last one. */
  | { type: 'conversation'; id: string; transcript: string; fork?: true }
  /** A message was submitted to the main agent, which starts a turn unless one is under way. */
  | { type: 'prompt'; text: string; by: 'user' | 'vendor' }
  /** Exactly one per model request: before it from a hook that is a gate, or after it, `at` its response, from a headless run. */
  | { type: 'request'; agent: AgentId; at?: number; startsNoTurn?: true }
  /** The model answered a request. Repeats are harmless. */
  | { type: 'answered' }
  /** The transcript has a response to the main agent, whether or not hooks run. Its parts share an id. */
  | { type: 'recorded'; id: string }
  /** The model that an agent runs on, which nobody need have chosen. */
  | { type: 'model'; agent: AgentId; name: string; tier: Tier | null }
  /** `edits` is false only for a tool that is known to change no file. */
  | { type: 'tool-start'; id: string; agent: AgentId; edits: boolean }
  /** A null id ends every open call of that agent. */
  | { type: 'tool-end'; id: string | null; agent: AgentId }
  | { type: 'subagent-start'; agent: string }
  /** `refused` says that a limit or a sign-out ended it, where the vendor starts no turn to tell its parent. */
  | { type: 'subagent-end'; agent: string; refused?: true }
  /** The main agent's turn ended well and is safe to resume. `subagents` lists those still running, where the vendor does. */
  | { type: 'turn-end'; subagents?: string[]; wakeUps?: WakeUp[]; lastWords?: string | undefined }
  | ({ type: 'scheduled' } & WakeUp)
  /** A tool call has its result. */
  | ({ type: 'called' } & Call)
  /** A headless run was not permitted to do this. */
  | { type: 'denied'; what: string }
  /** A call's result reads like a refusal by a sandbox. It means something only where the agent is in aiq's. */
  | ({ type: 'confined' } & Denial)
  /**
   * The main agent's turn died. `detail` is a short phrase with no prompt, code or account id in it. With `loginUnread`
   * the CLI found no login, which a locked keychain also causes.
   */
  | ({ type: 'turn-failed'; cause: Failure; detail: string; loginUnread?: true } & Limit)
  /** The user stopped the turn. */
  | { type: 'interrupted' }
  | ({ type: 'ask' } & Ask)
  /** The user asked the CLI to exit. */
  | { type: 'quit' }
  /** The user changed a setting at an idle prompt. The CLI's next report holds it. */
  | { type: 'adjusted' }
  | { type: 'intent'; change: IntentChange }
  /** The size of the main agent's context. */
  | { type: 'context'; tokens: number }
  /** Quota from a model response. Never a repeat of an earlier response's figures. */
  | ({ type: 'reading' } & Reading);

export type SignalOf<Type> = Extract<Signal, { type: Type }>;
