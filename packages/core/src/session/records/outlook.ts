import type { Draft } from '../draft.ts';
import type { Outlook } from '../state.ts';

export function setOutlook({ session }: Draft, facts: Partial<Omit<Outlook, 'wakeAt'>>): void {
  Object.assign(session.outlook, facts);
}

/** Has the session stepped again at `at`, if that lies ahead. */
export function setAlarm({ session, world }: Draft, at: number | null | undefined): void {
  const outlook: Outlook = session.outlook;
  if (typeof at === 'number' && at > world.now) outlook.wakeAt = Math.min(outlook.wakeAt ?? at, at);
}

/** Compares the time with a deadline and sets an alarm for it, so that no deadline can be forgotten. */
export function watchDeadline(draft: Draft, at: number): 'passed' | 'ahead' {
  setAlarm(draft, at);
  return draft.world.now >= at ? 'passed' : 'ahead';
}
