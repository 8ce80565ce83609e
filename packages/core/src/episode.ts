/** A stretch of waiting, of needing the user or of being done. The user is notified of each once. */
export interface Episode {
  /** The same for as long as the stretch lasts. */
  key: string;
  since: number;
  told: boolean;
}

export type NotifyEvent = 'moved' | 'waiting' | 'needs-you' | 'needs-approval' | 'done';

/** A notification. Its message holds no words of the user or the agent. */
export interface Notice {
  type: 'notify';
  event: NotifyEvent;
  account: string | null;
  message: string;
}

/** The episode after one more step in the stretch `key`, and whether to notify now: once it has lasted `afterMs`. */
export function followEpisode(last: Episode | null, key: string, now: number, afterMs = 0) {
  const episode = last?.key === key ? last : { key, since: now, told: false };
  const notifies = !episode.told && now >= episode.since + afterMs;
  return { episode: { ...episode, told: episode.told || notifies }, notifies };
}
