/** What the providers share in describing a failed turn. */

import type { Failure, SignalOf } from '@aiq/core/signal';
import type { HeadlessExit, RunReader } from './headless.ts';

export type TurnFailed = SignalOf<'turn-failed'>;

export const failed = (cause: Failure, detail: string): TurnFailed => ({ type: 'turn-failed', cause, detail });

/** When a wait such as `3h2m1s`, as Google's services print it after `lead`, is over. */
export function resetIn(text: string, lead: string, at: number): { resetsAt?: number } {
  const [, hours = 0, minutes = 0, seconds = 0] =
    new RegExp(`${lead}\\s+(?:(\\d+)h)?(?:(\\d+)m(?!s))?(?:([\\d.]+)s)?`).exec(text) ?? [];
  const wait = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
  return wait > 0 ? { resetsAt: at + Math.ceil(wait) } : {};
}

/** A reader for a worker whose CLI tells nothing until it has ended. */
export const readerOfExit = (
  read: (exit: HeadlessExit) => { failure?: TurnFailed; untouched: boolean },
): RunReader => ({
  line: () => ({}),
  end(exit) {
    const { failure, untouched } = read(exit);
    return {
      answer: null,
      signals: [...(untouched ? [] : [{ type: 'answered' } as const]), ...(failure ? [failure] : [])],
    };
  },
});
