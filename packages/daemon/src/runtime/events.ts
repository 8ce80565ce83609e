import { EventEmitter } from 'node:events';
import { SECOND } from '@aiq/core/time';
import type { Log } from './log.ts';

export const PULSE_MS = 2 * SECOND;

interface Arguments {
  /** Quota, logins, leases or the config changed. Names the account where only one did. */
  accounts: [account?: string];
  /** Anything that a user could see changed. */
  change: [];
  /** A session or a task has taken a workspace, or let go of one. */
  workspace: [];
  /** Every `PULSE_MS`, for retries and for deadlines that the machine slept through. */
  pulse: [];
}

/** A listener that throws is logged, and keeps neither the others nor the sender from going on. */
export class DaemonEvents extends EventEmitter<Arguments> {
  readonly #log: Log;

  constructor(log: Log) {
    super();
    this.#log = log;
    this.setMaxListeners(0);
  }

  override emit(event: unknown, ...args: unknown[]): boolean {
    for (const listener of this.rawListeners(event as 'accounts')) {
      try {
        listener(...(args as []));
      } catch (err) {
        this.#log.error({ err, event }, 'a listener failed');
      }
    }
    return true;
  }

  /** Runs `job` at the next pulse, and then every `ms` by the wall clock. */
  every(ms: number, job: () => void): void {
    let last = 0;
    this.on('pulse', () => {
      if (Math.abs(Date.now() - last) < ms) return;
      last = Date.now();
      job();
    });
  }
}

/** How long a command waits to tell the user how the check stands at the start. */
export const FIRST_CHECK_WAIT_MS = 30 * SECOND;

/** Resolves once `holds` is true after a change, or once the time is up. */
export function untilChanged(events: DaemonEvents, holds: () => boolean, timeoutMs?: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = timeoutMs === undefined ? undefined : setTimeout(end, timeoutMs);
    const look = () => holds() && end();
    function end(): void {
      clearTimeout(timer);
      events.off('change', look);
      resolve();
    }
    events.on('change', look);
    look();
  });
}
