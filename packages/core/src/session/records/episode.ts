import type { NotifyEvent } from '../../episode.ts';
import { followEpisode } from '../../episode.ts';
import { MINUTE, SECOND } from '../../time.ts';
import type { Draft } from '../draft.ts';
import { notifyUser } from '../draft.ts';
import type { Session } from '../state.ts';
import type { Status } from '../status.ts';
import { setAlarm } from './outlook.ts';

/** A user who has let this many prompts pass is asleep, and finds the rest in the report. */
const MOST_ASKS_TOLD = 3;

/** What there is to announce, under a key that lasts as long as the episode, and how long it must last first. */
function newsOf(
  session: Session,
  { state }: Status,
  userPresent: boolean,
): { key: string; event: NotifyEvent; afterMs: number } | null {
  const { outcome, outlook, launch, verdict, job } = session;
  if (outcome) return outcome === 'stop-time' ? { key: 'stop-time', event: 'done', afterMs: 0 } : null;
  if (state === 'done') return { key: state, event: state, afterMs: 0 };
  if (state === 'needs-you') {
    // A dialog may be answered at once: by the user's own hook, or by the user, who is looking at it.
    const afterMs = outlook.stall ? (userPresent ? 2 * MINUTE : SECOND) : 0;
    if (outlook.stall && launch?.asks.length && (job?.declined ?? 0) >= MOST_ASKS_TOLD) return null;
    const cause = verdict.halt?.kind === 'needs-you' ? verdict.halt.cause : 'stall';
    return { key: `${state}:${cause}`, event: state, afterMs };
  }
  if (state !== 'waiting') return null;
  return { key: state, event: state, afterMs: outlook.wait?.kind === 'pause' ? 5 * MINUTE : 0 };
}

/** Tells the user of each episode once. */
export function announce(draft: Draft, status: Status): void {
  const session: Session = draft.session;
  const news = newsOf(session, status, draft.world.userPresent);
  if (!news) {
    // A try that the model does not answer is part of the episode that it tried to end.
    if (!session.prompts.pending || session.episode?.key === 'done') session.episode = null;
    return;
  }
  const { episode, notifies } = followEpisode(session.episode, news.key, draft.world.now, news.afterMs);
  session.episode = episode;
  if (!episode.told) setAlarm(draft, episode.since + news.afterMs);
  if (notifies) notifyUser(draft, news.event, status.reason ?? status.state);
}
