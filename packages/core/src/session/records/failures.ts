import { backoff, MINUTE } from '../../time.ts';
import type { Draft } from '../draft.ts';
import type { Failures } from '../state.ts';

export function countFailedLaunch(failures: Failures, account: string): void {
  failures.launches = [...failures.launches, account];
}

/** Pauses before the next try, for `firstMs` after one failed turn and twice as long after each further one. */
export function countFailedTurn(
  { session, world }: Draft,
  firstMs: number,
  about: { why: string; account?: string },
): void {
  const failures: Failures = session.failures;
  failures.pause = { until: world.now + backoff(failures.turns++, firstMs, 10 * MINUTE), ...about };
}

export function setPause(failures: Failures, pause: Failures['pause']): void {
  failures.pause = pause;
}

export function forgetFailedLaunches(failures: Failures): void {
  failures.launches = [];
}

export function forgetFailedTurns(failures: Failures): void {
  failures.turns = 0;
}
