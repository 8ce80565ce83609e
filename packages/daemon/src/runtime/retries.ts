import { messageOf } from '@aiq/core/errors';
import type { DaemonEvents } from './events.ts';
import type { Log } from './log.ts';

export type Retries = ReturnType<typeof createRetries>;

/** `repeated` says that an earlier try may have got part of the way. */
type Job = (repeated: boolean) => unknown;

/** Work that failed, as on a full disk, is logged once and tried at each pulse until it works. */
export function createRetries(events: DaemonEvents, log: Log) {
  /** `again` is null while the next try is under way. */
  const failed = new Map<string, { again: (() => void) | null; err: unknown; recurs: boolean }>();

  /** `what` completes "could not", and tells the job from all others. This never throws. */
  function attempt(what: string, job: Job, repeated = false): void {
    const fail = (err: unknown) => {
      if (!failed.has(what)) log.error({ err }, `could not ${what}`);
      failed.set(what, { again: () => attempt(what, job, true), err, recurs: failed.has(what) });
    };
    try {
      const result = job(repeated);
      if (result instanceof Promise) result.then(() => failed.delete(what), fail);
      else failed.delete(what);
    } catch (err) {
      fail(err);
    }
  }

  events.on('pulse', () => {
    for (const what of [...failed.keys()]) {
      const failure = failed.get(what);
      if (!failure?.again) continue;
      failed.set(what, { ...failure, again: null });
      failure.again();
    }
  });

  /** The oldest work that has failed more than once, and why. It completes "cannot". */
  function trouble(): string | null {
    const [what, failure] = [...failed].find(([, { recurs }]) => recurs) ?? [];
    return failure ? `${what}: ${messageOf(failure.err).split('\n')[0]?.replace(/\.$/, '')}` : null;
  }

  return { attempt, trouble, isHealthy: (): boolean => failed.size === 0 };
}
