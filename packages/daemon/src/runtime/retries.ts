import type { DaemonEvents } from './events.ts';
import type { Log } from './log.ts';

export type Retries = ReturnType<typeof createRetries>;

/** `repeated` says that an earlier try may have got part of the way. */
type Job = (repeated: boolean) => unknown;

/** Work that failed, as on a full disk, is logged once and tried at each pulse until it works. */
export function createRetries(events: DaemonEvents, log: Log) {
  /** Null while the next try is under way. */
  const failed = new Map<string, (() => void) | null>();

  /** `what` completes "could not", and tells the job from all others. This never throws. */
  function attempt(what: string, job: Job, repeated = false): void {
    const fail = (err: unknown) => {
      if (!failed.has(what)) log.error({ err }, `could not ${what}`);
      failed.set(what, () => attempt(what, job, true));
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
      const again = failed.get(what);
      if (!again) continue;
      failed.set(what, null);
      again();
    }
  });
  return { attempt, isHealthy: (): boolean => failed.size === 0 };
}
