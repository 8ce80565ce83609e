/** What the providers share in describing a failed turn. */
import type { Failure, SignalOf } from '@aiq/core/signal';
import type { WorkerOutcome } from './everyday.ts';

export type TurnFailed = SignalOf<'turn-failed'>;

export const failed = (cause: Failure, detail: string): TurnFailed => ({ type: 'turn-failed', cause, detail });

/** When a wait such as `3h2m1s`, as Google's services print it after `lead`, is over. */
export function resetIn(text: string, lead: string, at: number): { resetsAt?: number } {
  const [, hours = 0, minutes = 0, seconds = 0] =
    new RegExp(`${lead}\\s+(?:(\\d+)h)?(?:(\\d+)m(?!s))?(?:([\\d.]+)s)?`).exec(text) ?? [];
  const wait = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
  return wait > 0 ? { resetsAt: at + Math.ceil(wait) } : {};
}

export function refusalOf({ cause, resetsAt, scope }: TurnFailed): Pick<WorkerOutcome, 'refusal'> {
  return cause === 'limit' || cause === 'signed-out' ? { refusal: { cause, resetsAt, scope } } : {};
}
