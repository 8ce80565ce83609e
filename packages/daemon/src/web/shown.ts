/** The lists as a page gets them: redacted, and then cut to length. */
import type { ItemList } from '@aiq/api/documents/batch-page';
import { opening } from '@aiq/api/documents/opening';
import { type Overview, overview, type SessionSummary, type TaskSummary } from '@aiq/api/documents/overview';
import type { SiteParts } from './parts.ts';

export const shownSessions = async ({ redact }: SiteParts, sessions: SessionSummary[]): Promise<SessionSummary[]> =>
  (await redact(sessions)).map((session) => ({ ...session, task: session.task && opening(session.task) }));

export const shownTasks = async ({ redact }: SiteParts, tasks: TaskSummary[]): Promise<TaskSummary[]> =>
  (await redact(tasks)).map((task) => ({ ...task, goal: opening(task.goal) }));

export async function shownItems({ redact }: SiteParts, list: ItemList): Promise<ItemList> {
  const items = await redact(list.items);
  return {
    ...list,
    items: items.map((row) => ({ ...row, item: opening(row.item), reason: row.reason && opening(row.reason) })),
  };
}

export async function shownOverview(parts: SiteParts): Promise<Overview> {
  const whole = await parts.redact(overview(parts.services.pool, Date.now()));
  return {
    ...whole,
    sessions: await shownSessions(parts, whole.sessions),
    tasks: await shownTasks(parts, whole.tasks),
  };
}
