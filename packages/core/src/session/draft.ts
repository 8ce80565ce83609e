import type { NotifyEvent } from '../episode.ts';
import type { Effect, Entry, World } from './protocol.ts';
import type { Session } from './state.ts';

/** One step in the making: a private copy of the session to change, and the effects so far. */
export interface Draft {
  session: Readonly<Session>;
  world: World;
  effects: Effect[];
}

export function record({ effects }: Draft, entry: Entry): void {
  effects.push({ type: 'record', entry });
}

export function notifyUser({ session, effects }: Draft, event: NotifyEvent, message: string): void {
  effects.push({ type: 'notify', event, account: session.route.account, message });
}
