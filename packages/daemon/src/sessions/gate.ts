/** Lets a guarded launch's requests go, by removing their hooks' payloads. */
import { rmSync } from 'node:fs';
import { mostUnread } from '@aiq/core/session/projection';
import type { Heard } from '@aiq/core/session/protocol';
import type { Session } from '@aiq/core/session/state';

/** A status line comes 0.3 s after the last of a burst of responses, or else with its next tick, each second. */
const READING_WAIT_MS = 1300;

/** `leftover` are the payloads that an earlier daemon took in. */
export function openGate(leftover: string[]) {
  let held = leftover;
  let requests = 0;
  let unseen = 0;
  let timer: NodeJS.Timeout | undefined;

  function release(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const path of held) rmSync(path, { force: true });
    held = [];
    requests = 0;
  }

  release();
  return {
    held: (): string[] => held,
    requests: (): number => requests,

    /** Requests that outrun the readings wait for the next one, so that a burst cannot spend unseen. */
    pass(payloads: string[], session: Session, heard: Heard[]): void {
      const { launch } = session;
      held = [...held, ...payloads];
      let read = false;
      for (const { signal } of heard) {
        read ||= signal.type === 'reading';
        unseen = signal.type === 'reading' ? 0 : unseen + Number(signal.type === 'request');
        requests += Number(signal.type === 'request');
      }
      // A request that waited for this reading is not in it.
      if (read && timer) unseen = Math.max(unseen, requests);
      const ahead = launch?.meter.guarded && requests > 0 && unseen > mostUnread(session, launch);
      if (!ahead || (read && timer)) release();
      else timer ??= setTimeout(release, READING_WAIT_MS);
    },
  };
}
