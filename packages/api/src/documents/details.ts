/** What the page asks for when the user opens one account or session. */
import { UserError } from '@aiq/core/errors';
import type { Entry } from '@aiq/core/session/protocol';
import type { Pool } from '@aiq/pool/pool';
import { findAccount } from '@aiq/store/accounts';
import { entriesSince, notesOf, readingsSince } from '@aiq/store/charts';
import type { Db } from '@aiq/store/database';
import { sessionById } from '@aiq/store/sessions';
import { downtime } from '../report/downtime.ts';
import { sessionTrack } from './night.ts';

/** A week of moves. */
const MOST_NOTES = 40;

export function accountReadings(db: Db, id: string, since: number) {
  const account = findAccount(db, id);
  if (!account) throw new UserError(`There is no account "${id}".`);
  return account.windows.map((window) => ({ window, readings: readingsSince(db, id, window.key, since) }));
}

export function sessionHistory(pool: Pool, id: string) {
  const { db } = pool;
  const session = sessionById(db, id)?.state;
  if (!session) throw new UserError(`There is no session "${id}".`);
  return {
    track: sessionTrack(id, session.workspace, entriesSince<Entry>(db, id, 0), downtime(pool, Date.now())),
    notes: notesOf(db, id, MOST_NOTES),
  };
}

export type AccountReadings = ReturnType<typeof accountReadings>;
export type SessionHistory = ReturnType<typeof sessionHistory>;
