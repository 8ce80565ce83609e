/** Sessions as the dashboard lists them. */
import { UserError } from '@aiq/core/errors';
import type { Pool } from '@aiq/pool/pool';
import { lastEntryId, sessionOpening } from '@aiq/store/charts';
import { socketPath } from '@aiq/store/paths';
import { endedSessions, type SessionRecord, sessionById } from '@aiq/store/sessions';
import { SCANNED_LENGTH } from './opening.ts';
import { sessionView } from './sessions.ts';

export function sessionSummary({ db, paths }: Pool, record: SessionRecord, now: number) {
  const { id, endedAt, outcome, paused, launch, verdict, settings, counters, job } = record.state;
  const { halt } = verdict;
  const view = sessionView(record, socketPath(paths, 'tmux'), now);
  return {
    ...view,
    ...sessionOpening(db, id, SCANNED_LENGTH),
    // How it was ended matters little once its job is done.
    reason: halt?.kind === 'done' ? halt.reason : view.reason,
    until: settings.until,
    firstCheck: job?.firstCheck?.outcome ?? null,
    yolo: settings.intent.permission === 'bypass',
    sandbox: settings.intent.permission === 'sandbox',
    stopAt: settings.stopAt,
    ended: endedAt !== null,
    endedAt,
    outcome,
    paused,
    finished: halt?.kind === 'done',
    /** Why the agent has halted until it gets a message, if it has. */
    halt: halt?.kind === 'needs-you' ? halt.cause : null,
    /** The number of the launch that is at work. `long.drain` takes it. */
    launch: launch && !launch.ending ? counters.launches : null,
    version: lastEntryId(db, id),
  };
}

export function sessionSummaryById(pool: Pool, id: string, now: number) {
  const record = sessionById(pool.db, id);
  if (!record) throw new UserError(`There is no session "${id}".`);
  return sessionSummary(pool, record, now);
}

/** The `count` sessions that ended last, newest first. */
export const endedSummaries = (pool: Pool, count: number, now: number) =>
  endedSessions(pool.db, count).map((record) => sessionSummary(pool, record, now));
