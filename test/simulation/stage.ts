/** What every actor of a night shares: the clock, the dice, the trace, and how unkind the night is. */
import { DEFAULT_POLICY, type Policy } from '@aiq/core/policy';
import { MINUTE } from '@aiq/core/time';
import { type Random, seeded } from './random.ts';

/** Any fixed moment would do. */
export const DUSK = Date.UTC(2030, 0, 1, 22);

export interface Stage {
  now: number;
  random: Random;
  policy: Policy;
  /**
   * Requests may cost several times what aiq assumes before it has measured any. No margin can cover that unseen, so on
   * such a night readings are only late, not lost, and an account that can bill starts with room to learn the burn in.
   */
  steep: boolean;
  /** The chance of each kind of trouble, wherever it can strike. */
  odds: Record<'lostSignal' | 'lostReading' | 'badPoll' | 'error' | 'badStart' | 'badWake' | 'dialog', number>;
  /** Latest first. */
  agenda: { at: number; run(): void }[];
  /** Null unless the night is being traced, so that `stage.log?.(…)` costs nothing. */
  log: ((who: string, what: string) => void) | null;
  /** How often each notable thing happened. */
  tally: Record<string, number>;
}

export function newStage(seed: number, trace: string[] | null): Stage {
  const random = seeded(seed);
  const sometimes = (most: number) => (random.chance(0.5) ? 0 : random.real(0, most));
  const steep = random.chance(0.4);
  const stage: Stage = {
    steep,
    now: DUSK,
    random,
    policy: { ...DEFAULT_POLICY, wrapUpMs: random.pick([1, 10]) * MINUTE },
    odds: {
      lostSignal: sometimes(0.3),
      lostReading: steep ? 0 : sometimes(0.6),
      badPoll: sometimes(0.4),
      error: sometimes(0.08),
      badStart: sometimes(0.3),
      badWake: sometimes(0.4),
      dialog: sometimes(0.02),
    },
    agenda: [],
    log: trace && ((who, what) => trace.push(`${clock(stage.now)} ${who.padEnd(6)} ${what}`)),
    tally: {},
  };
  return stage;
}

/** The time since dusk. */
export const clock = (at: number): string => new Date(at - DUSK).toISOString().slice(11, 23);

/** What is due at the same moment runs in the order in which it was planned. */
export function after({ agenda, now }: Stage, delay: number, run: () => void): void {
  const at = now + Math.max(0, Math.ceil(delay));
  agenda.splice(agenda.findLastIndex((other) => other.at > at) + 1, 0, { at, run });
}

export function note(stage: Stage, who: string, what: string): void {
  stage.tally[what] = (stage.tally[what] ?? 0) + 1;
  stage.log?.(who, what);
}

export function broken(invariant: string, how: string): never {
  throw new Error(`${invariant}: ${how}`);
}
