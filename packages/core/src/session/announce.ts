import { MINUTE, SECOND } from '../time.ts';
import { type Draft, reached } from './draft.ts';
import type { NotifyEvent } from './protocol.ts';
import type { Session } from './state.ts';
import type { Status } from './status.ts';

/** What there is to announce, under a key that lasts as long as the episode, and how long it must last first. */
function episodeOf(s: Session, { state }: Status): { key: string; event: NotifyEvent; afterMs: number } | null {
  if (s.outcome) return s.outcome === 'stop-time' ? { key: 'stop-time', event: 'done', afterMs: 0 } : null;
  if (state === 'done') return { key: state, event: state, afterMs: 0 };
  if (state === 'needs-you') {
    // A dialog may be answered at once: by the user's own hook, or by the user, who is looking at it.
    const afterMs = s.stall ? (s.launch?.seen?.attached ? 2 * MINUTE : 3 * SECOND) : 0;
    return { key: `${state}:${s.halt?.kind === 'needs-you' ? s.halt.cause : 'stall'}`, event: state, afterMs };
  }
  if (state !== 'waiting') return null;
  return { key: state, event: state, afterMs: s.wait?.kind === 'pause' ? 5 * MINUTE : 0 };
}

/** Tells the user of each episode once. */
export function announce(d: Draft, status: Status): void {
  const { s, w } = d;
  const now = episodeOf(s, status);
  if (!now) {
    // A try that the model does not answer is part of the episode that it tried to end.
    if (!s.due || s.episode?.key === 'done') s.episode = null;
    return;
  }
  if (s.episode?.key !== now.key) s.episode = { key: now.key, since: w.now, told: false };
  if (s.episode.told || !reached(d, s.episode.since + now.afterMs)) return;
  s.episode.told = true;
  d.effects.push({ type: 'notify', event: now.event, account: s.account, message: status.reason ?? status.state });
}
