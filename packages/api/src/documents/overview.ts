import { homedir } from 'node:os';
import type { Entry } from '@aiq/core/session/protocol';
import type { TaskEntry } from '@aiq/core/task/protocol';
import { clip } from '@aiq/core/text';
import { DAY } from '@aiq/core/time';
import type { Pool } from '@aiq/pool/pool';
import { toolNames } from '@aiq/pool/pool';
import { entriesSince, lastEntryId, sessionsSince, taskOpening } from '@aiq/store/charts';
import { socketPath } from '@aiq/store/paths';
import { listedSessions, recentSessions } from '@aiq/store/sessions';
import { isQueuePaused } from '@aiq/store/tasks';
import { sessionTrack, taskTrack } from './night.ts';
import { sessionView } from './sessions.ts';
import { statusDocument } from './status.ts';
import { listTasks } from './tasks.ts';

/** Of ended sessions and of ended tasks: enough for last week's. The command line has the older ones. */
const RECENT = 20;
/** Of the tasks that wait behind others. */
const MOST_BEHIND = 100;
/** A line or two. The whole of a task or a goal is fetched when it is opened. */
const OPENING_LENGTH = 300;

/** All that the page shows without being asked. Its size does not grow with the history. */
export function overview(pool: Pool, now: number) {
  const { db, paths } = pool;
  const socket = socketPath(paths, 'tmux');
  const records = [...listedSessions(db), ...recentSessions(db, RECENT)];
  const tasks = listTasks(db, now, RECENT, MOST_BEHIND);
  const since = now - DAY;
  return {
    now,
    home: homedir(),
    accounts: statusDocument(pool, now).accounts,
    sessions: [...new Map(records.map((record) => [record.state.id, record])).values()].map((record) => {
      const {
        id,
        endedAt,
        verdict: { halt },
        settings: { until },
      } = record.state;
      return {
        ...sessionView(record, socket, now),
        task: taskOpening(db, id, OPENING_LENGTH),
        until,
        ended: endedAt !== null,
        finished: halt?.kind === 'done',
        /** Why the agent has halted until it gets a message, if it has. */
        halt: halt?.kind === 'needs-you' ? halt.cause : null,
        version: lastEntryId(db, id),
      };
    }),
    tasks: tasks.map((task) => ({ ...task, goal: clip(task.goal, OPENING_LENGTH), version: lastEntryId(db, task.id) })),
    queuePaused: isQueuePaused(db),
    tools: toolNames(pool),
    night: [
      ...sessionsSince(db, since).map(({ id, workspace }) =>
        sessionTrack(id, workspace, entriesSince<Entry>(db, id, since)),
      ),
      ...tasks
        .filter(({ milestones, ended_at }) => milestones > 0 && (ended_at === null || Date.parse(ended_at) > since))
        .map(({ id, workspace }) => taskTrack(id, workspace, entriesSince<TaskEntry>(db, id, since))),
    ],
  };
}

export type Overview = ReturnType<typeof overview>;
export type SessionSummary = Overview['sessions'][number];
export type TaskSummary = Overview['tasks'][number];
