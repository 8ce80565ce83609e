import type { AgentId, SignalOf, WakeUp } from '../../signal.ts';
import type { Turn, Work } from '../launch.ts';

/** A subagent that ends after its parent's turn may start another, in which the parent takes in its result. */
const FOLLOW_UP_MS = 1000;

export function setTurn(work: Work, turn: Turn): void {
  work.turn = turn;
}

/** The time in which a prompt must be submitted starts again. */
export function restartSubmitTime(work: Work, now: number): void {
  if (work.turn.kind === 'prompting') work.turn = { ...work.turn, since: now };
}

export function startTool(work: Work, { id, agent, edits }: SignalOf<'tool-start'>, at: number): void {
  work.tools = { ...work.tools, [id]: { agent, since: at } };
  if (edits) work.editedAt = at;
}

/** With no id, every open call of the agent ends. */
export function endTools(work: Work, agent: AgentId, id: string | null = null): void {
  const open = Object.entries(work.tools).filter(([key, call]) => (id === null ? call.agent !== agent : key !== id));
  work.tools = Object.fromEntries(open);
}

export function setSubagents(work: Work, subagents: readonly string[]): void {
  work.subagents = subagents;
}

export function setSubagentsCut(work: Work, cut: boolean): void {
  work.subagentsCut = cut;
}

export function endSubagent(work: Work, agent: string, at: number): void {
  if (work.turn.kind === 'ended' && work.subagents.includes(agent))
    work.turn = { kind: 'ended', at: at + FOLLOW_UP_MS };
  work.subagents = work.subagents.filter((other) => other !== agent);
  endTools(work, agent);
}

export function setWakeUps(work: Work, wakeUps: readonly WakeUp[]): void {
  work.wakeUps = wakeUps;
}
