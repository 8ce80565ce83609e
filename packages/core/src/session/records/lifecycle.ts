/** The beginning and the end of launches, and the end of the session. */

import type { Launch } from '../launch.ts';
import type { Outcome, Session } from '../state.ts';

export function setLaunch(session: Session, launch: Launch | null): void {
  session.launch = launch;
}

/** A launch that is already ending keeps its reason, and its grace can only get shorter. */
export function beginEnding(launch: Launch, why: string, graceUntil: number): void {
  const ending = launch.ending ?? { why, graceUntil, commands: [] };
  launch.ending = { ...ending, graceUntil: Math.min(ending.graceUntil, graceUntil) };
}

export function listAwaitedCommands(launch: Launch, commands: string[]): void {
  launch.ending &&= { ...launch.ending, commands };
}

/** The user's stop replaces an earlier outcome. Any other yields to it. */
export function setOutcome(session: Session, outcome: Outcome): void {
  if (outcome === 'stopped' || !session.outcome) session.outcome = outcome;
}

export function setPaused(session: Session, paused: boolean): void {
  session.paused = paused;
}

export function pauseLaunch(launch: Launch, paused: boolean): void {
  launch.paused = paused;
}

export function reviveSession(session: Session): void {
  Object.assign(session, { outcome: null, endedAt: null });
}

export function endSession(session: Session, now: number): void {
  session.endedAt = now;
}
