/** The truth about a session's task, kept apart from all that the machine believes. */
import type { Tier } from '../intent.ts';
import type { Agent } from './agent.ts';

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
