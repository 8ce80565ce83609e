/** Writes a launch's `meter`, and the session's `usage`, which it feeds. spending/tally.ts writes the tally in it. */

import type { AgentId, SignalOf } from '../../signal.ts';
import { countRequest, takeModel } from '../../spending/tally.ts';
import type { Launch, Meter } from '../launch.ts';
import type { Usage } from '../state.ts';

export function queueAtGate(meter: Meter, agent: AgentId, at: number): void {
  meter.atGate = [...meter.atGate, { agent, at }];
}

/** The main agent's request is never sent. */
export function withdrawFromGate(meter: Meter): void {
  meter.atGate = meter.atGate.filter(({ agent }) => agent !== null);
}

/** A request that did not have to wait went out when its hook ran. One that did goes after any reading that let it go. */
export function openGate(meter: Meter, waited: boolean, now: number): void {
  for (const { at } of meter.atGate) countRequest(meter, waited ? now + 1 : at);
  meter.atGate = [];
}

/** The time of a hold does not count as a wait for a reading. */
export function restartGateWait(meter: Meter, now: number): void {
  meter.atGate = meter.atGate.map(({ agent }) => ({ agent, at: now }));
}

export function followModel(usage: Usage, { provider, meter }: Launch, signal: SignalOf<'model'>): void {
  takeModel(meter, signal);
  if (signal.agent === null && signal.tier !== null) usage.tiers = { ...usage.tiers, [provider]: signal.tier };
}

export function setLow(meter: Meter, low: boolean): void {
  meter.low = low;
}

export function setGuarded(meter: Meter, guarded: boolean): void {
  meter.guarded = guarded;
}

/** Adds the time since the last call, if the agent was at work then. */
export function countWorkingTime(meter: Meter, atWork: boolean, now: number): void {
  meter.workedMs += Math.max(0, now - (meter.workingSince ?? now));
  meter.workingSince = atWork ? now : null;
}
