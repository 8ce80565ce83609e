/** The lists as a page gets them: redacted, and then cut to length. */
import { opening } from '@aiq/api/documents/opening';
import { type Overview, overview, type SessionSummary } from '@aiq/api/documents/overview';
import type { SiteParts } from './parts.ts';

export const shownSessions = async ({ redact }: SiteParts, sessions: SessionSummary[]): Promise<SessionSummary[]> =>
  (await redact(sessions)).map((session) => ({ ...session, task: session.task && opening(session.task) }));

export async function shownOverview(parts: SiteParts): Promise<Overview> {
  const whole = await parts.redact(overview(parts.services.pool, Date.now()));
  return {
    ...whole,
    sessions: await shownSessions(parts, whole.sessions),
    tasks: whole.tasks.map((task) => ({ ...task, goal: opening(task.goal) })),
  };
}
