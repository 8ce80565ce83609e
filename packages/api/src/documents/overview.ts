import { homedir } from 'node:os';
import type { Entry } from '@aiq/core/session/protocol';
import type { TaskEntry } from '@aiq/core/task/protocol';
import { clip } from '@aiq/core/text';
import { DAY } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { toolNames } from '@aiq/pool/pool';
import { LONG_PROFILES, PROFILES } from '@aiq/providers/profiles';
import { entriesSince, lastEntryId, sessionsSince } from '@aiq/store/charts';
import type { Db } from '@aiq/store/database';
import { endedSessions, listedSessions } from '@aiq/store/sessions';
import { isQueuePaused } from '@aiq/store/tasks';
import { downtime } from '../report/downtime.ts';
import { sessionTrack, taskTrack } from './night.ts';
import { SCANNED_LENGTH } from './opening.ts';
import { sessionSummary } from './session-summary.ts';
import { batchTrack } from './slots.ts';
import { statusDocument } from './status.ts';
import { listTasks, type TaskView } from './tasks.ts';
import { localZone } from './zone.ts';

/** Of ended sessions and of ended tasks: enough for last week's. */
const RECENT = 20;
/** Of the tasks that wait behind others. */
const MOST_BEHIND = 100;

const taskSummary = (db: Db, task: TaskView) => ({
  ...task,
  goal: clip(task.goal, SCANNED_LENGTH),
  version: lastEntryId(db, task.id),
});

export const endedTasks = (db: Db, count: number, now: number): TaskSummary[] =>
  listTasks(db, now, count, 0).flatMap((task) => (task.ended_at ? taskSummary(db, task) : []));

/** All that the page shows without being asked. Its size does not grow with the history. */
export function overview(pool: Pool, now: number) {
  const { db } = pool;
  const records = [...listedSessions(db), ...endedSessions(db, RECENT)];
  const tasks = listTasks(db, now, RECENT, MOST_BEHIND);
  const since = now - DAY;
  const outages = downtime(pool, now).filter(([, up]) => up > since);
  return {
    now,
    home: homedir(),
    accounts: statusDocument(pool, now).accounts,
    zone: localZone(now),
    sessions: [...new Map(records.map((record) => [record.state.id, record])).values()].map((record) =>
      sessionSummary(pool, record, now),
    ),
    sessionProviders: LONG_PROFILES.map(({ name }) => name),
    /** A session that names no provider runs with no permission checks. */
    autoBypass: pool.config.auto.bypass,
    tasks: tasks.map((task) => taskSummary(db, task)),
    queuePaused: isQueuePaused(db),
    tools: toolNames(pool),
    /** Those that a task gets if it names none. */
    usualTools: pool.config.auto.providers,
    accountProviders: PROFILES.map(({ name }) => name),
    night: [
      ...sessionsSince(db, since).map(({ id, workspace }) =>
        sessionTrack(id, workspace, entriesSince<Entry>(db, id, since), outages),
      ),
      ...tasks
        .filter(({ ended_at }) => ended_at === null || Date.parse(ended_at) > since)
        .flatMap(({ id, workspace, milestones, progress }) => {
          if (progress) return batchTrack(db, id, workspace, since, outages);
          return milestones > 0 ? taskTrack(id, workspace, entriesSince<TaskEntry>(db, id, since), outages) : [];
        }),
    ],
  };
}

export type Overview = ReturnType<typeof overview>;
export type SessionSummary = Overview['sessions'][number];
export type TaskSummary = ReturnType<typeof taskSummary>;
