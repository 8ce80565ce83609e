/** Carries out the actions that steps have saved. An action leaves the outbox in the transaction that takes in its outcome. */

import type { Pending } from '@aiq/store/outbox';
import { deletePending, listPending } from '@aiq/store/outbox';
import { createLanes } from './lanes.ts';
import type { Services } from './services.ts';

export interface Performer<Owner, Action extends { type: string }, Event> {
  /** An owner's actions in one lane run in order. The others run at once. */
  lanes: Partial<Record<Action['type'], string>>;
  /** The owner cannot go on without the outcome of these, so they are tried until they work. */
  essential: Action['type'][];
  /** `repeated` says that an earlier try, or an earlier daemon, may have got part of the way. */
  perform(owner: Owner, action: Action, repeated: boolean): Promise<Event | undefined>;
  /** Steps the owner with the outcome, if there is one, and calls `remove` in the same transaction. */
  conclude(owner: Owner, action: Action, outcome: Event | undefined, remove: () => void): void;
}

export function createOutbox<Owner, Action extends { type: string }, Event>(
  { pool: { db }, log, retries }: Services,
  { lanes: laneOf, essential, perform, conclude }: Performer<Owner, Action, Event>,
) {
  const lanes = createLanes();

  function run(owner: Owner, { id, owner: name, action }: Pending<Action>, repeated = false): void {
    const type: Action['type'] = action.type;
    // An outcome that could not be saved is kept, so that the next try does not do the action again.
    let done: { outcome: Event | undefined } | undefined;
    async function tryOnce(again: boolean): Promise<void> {
      done ??= {
        outcome: await perform(owner, action, again).catch((err) => {
          if (essential.includes(type)) throw err;
          log.error({ err, owner: name, action: type }, 'an action failed');
          return undefined;
        }),
      };
      conclude(owner, action, done.outcome, () => deletePending(db, id));
    }
    const lane = `${name} ${laneOf[type] ?? id}`;
    retries.attempt(
      `do action ${id}, ${type} for ${name}`,
      (again) => lanes.inTurn(lane, () => tryOnce(again)),
      repeated,
    );
  }

  return {
    run,
    settled: (name: string, lane: string): Promise<void> => lanes.settled(`${name} ${lane}`),
    /** Repeats what the last daemon left undone for the owners that `find` knows. */
    recover(find: (name: string) => Owner | undefined): void {
      for (const pending of listPending<Action>(db)) {
        const owner = find(pending.owner);
        if (owner) run(owner, pending, true);
      }
    },
  };
}
