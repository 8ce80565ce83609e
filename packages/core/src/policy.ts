import { MINUTE } from './time.ts';

/** The user's settings that decisions depend on. */
export interface Policy {
  drainPct: number;
  commandGraceMs: number;
  /** How long an agent may take over a wrap-up, not counting a command that it is in the middle of. */
  wrapUpMs: number;
  /** How long a working agent may be silent, with no command running, before the user is asked to look. */
  silenceMs: number;
  /** Above this context size a successor starts from the agent's note instead of resuming. */
  freshAboveTokens: number;
  /** How long a prompt waits for an absent user. */
  answerAfterMs: number;
  /** Scales what a job may spend without progress. Zero lets it spend any amount. */
  stuckFactor: number;
  weeklyWeight: number;
  staleAfterMs: number;
}

export const DEFAULT_POLICY: Policy = {
  drainPct: 4,
  commandGraceMs: 15 * MINUTE,
  wrapUpMs: 10 * MINUTE,
  silenceMs: 15 * MINUTE,
  freshAboveTokens: 200_000,
  answerAfterMs: 2 * MINUTE,
  stuckFactor: 1,
  weeklyWeight: 5,
  staleAfterMs: 15 * MINUTE,
};
