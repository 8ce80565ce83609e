/** The truth about a session's task, kept apart from all that the machine believes. */

import type { Tier } from '@aiq/core/intent';
import type { NoteFacts } from '@aiq/core/note';
import type { Action, Heard, Sight } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';
import type { Dialog } from '@aiq/core/signal';
import type { Subscription } from './vendor.ts';

export interface Job {
  id: string;
  tier: Tier | null;
  /** Units of work that remain. */
  units: number;
  /** What a request costs on average, in percent of a short window. */
  burn: number;
  obedient: boolean;
  delegates: boolean;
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
  isBusy(): boolean;
  commandsUntil(): number;
  sight(): Sight;
  release(): void;
  die(status: number | null): void;
  killCommands(): void;
  prompt(text: string, by: 'user' | 'vendor'): void;
  interrupt(): void;
  quit(): void;
}
