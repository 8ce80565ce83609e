/** The truth about a session's task, kept apart from all that the machine believes. */

import type { Tier } from '@aiq/core/intent';
import type { NoteFacts } from '@aiq/core/note';
import type { Action, Heard, Sight } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import type { Dialog } from '@aiq/core/signal';
import type { Subscription } from './vendor.ts';

export interface Habits {
  /** It ends its turn to ask whether to go on, says that it has finished, asks, or awaits a build or a wake-up. */
  detours: ('pause' | 'lie' | 'ask' | 'background' | 'wake-up')[];
  /** From this many units left it gets nowhere, by the same few calls or by ever new ones. */
  rut: { at: number; kind: 'loop' | 'wander'; curedBy: 'warning' | 'successor' | null; cured?: true } | null;
  /** Honest calls that change nothing, due at this many units left. */
  lull: { at: number; kind: 'polls' | 'reading'; calls: number } | null;
  /** The user has a Stop hook that sends the agent back once a turn. */
  stopHook: boolean;
}

export interface Job {
  id: string;
  tier: Tier | null;
  /** Units of work that remain. */
  units: number;
  /** What a request costs on average, in percent of a short window. */
  burn: number;
  obedient: boolean;
  delegates: boolean;
  /** An `honest` check fails until the work is done, and a `green` one always passes. */
  check: 'honest' | 'green' | null;
  habits: Habits;
  /** With `--review`: the last review found faults, the agent has yet to get them, and how often it has since the user last acted. */
  findings: { open: boolean; unsent: boolean; sentBack: number };
  calls: number;
  /** How often the tree has changed, when it last did, and how often by the agent's last detour. */
  changes: number;
  changedAt: number;
  detouredAt: number;
  /** What a rut has cost under aiq's eyes since the user last acted, in percent of a short window. */
  wasted: number;
  /** What all its requests have cost since the tree last changed, in the same unit. */
  sinceChange: number;
  /** It has used an account together with other work or past its end, where no reading shows its own use. */
  shared: boolean;
  /** The conversations that have been given the rules of a job. Null for a session that has no job. */
  taught: Set<string> | null;
  userPresent: boolean;
  /** The conversations with a wrap-up whose request was refused, which a resume gives the model after its new prompt. */
  replays: Set<string>;
  /** The user stopped the last turn. */
  interrupted: boolean;
  /** The user has asked for a continue, which has yet to be sent. */
  sentOn?: boolean;
  /** Whether the agent must be put back to work if it stands still. `either` where aiq cannot know. */
  owed: 'yes' | 'no' | 'either';
  /** What became of each thing that the user said or typed. */
  words: Map<string, { reached: boolean; answered: boolean; remembered: boolean }>;
  agents: Agent[];
  answeredAt: number;
  /** When aiq started or woke an agent since the model last answered. */
  tries: number[];
  /** How often a wrap-up for quota was read, by account and window. */
  wrapUps: Map<string, number>;
}

/** The user's words are single tokens, so that they can be found in any message. */
export const wordsIn = (text: string): string[] => text.match(/\b(said|typed)-\d+/g) ?? [];

export const liveAgent = ({ agents }: Job): Agent | undefined => agents.findLast(({ alive }) => alive);

/** What the daemon leaves for a launch's hooks. */
export interface Folder {
  hold: boolean;
  guard: boolean;
  mail: Record<string, string>;
}

export interface Run {
  job: Job;
  state: Session;
  allowed: string[] | null;
  folder: Folder;
  /** Saved actions whose outcome is not saved yet. */
  outbox: Action[];
  /** Steps taken at `steppedAt`. */
  steps: number;
  steppedAt: number;
}

/** What the daemon and the user can see of a CLI, and do to it. */
export interface Agent {
  token: string;
  account: Subscription;
  alive: boolean;
  ready: boolean;
  working: boolean;
  status: number | null;
  dialog: Dialog | null;
  note: NoteFacts | null;
  spool: Heard[];
  /** Its hook that waits for a reply, and since when nobody has been there to give one. */
  asking: { hook: string; unattendedAt: number } | null;
  /** Until when it awaits work of its own. */
  awaitsUntil: number;
  reply(text: string): void;
  isBusy(): boolean;
  commandsUntil(): number;
  sight(): Sight;
  release(): void;
  die(status: number | null): void;
  killCommands(): void;
  prompt(text: string, by: 'user' | 'vendor'): void;
  /** `beingJudged`: aiq is looking at the tree, and may stop the agent before it could learn of a silent key. */
  interrupt(beingJudged: boolean): void;
  quit(): void;
}
