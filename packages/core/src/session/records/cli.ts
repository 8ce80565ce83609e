import type { CliFacts, Conversation } from '../launch.ts';

export function setPid(cli: CliFacts, pid: number): void {
  cli.pid = pid;
}

export function setConversation(cli: CliFacts, conversation: Conversation): void {
  cli.conversation = conversation;
}

export function markHeard(cli: CliFacts, at: number): void {
  cli.heardAt = Math.max(cli.heardAt, at);
}

export function markAnswered(cli: CliFacts): void {
  cli.answered = true;
}

export function markQuit(cli: CliFacts, at: number): void {
  cli.quitAt = at;
}

export function markHooked(cli: CliFacts, at: number): void {
  cli.hookedAt = Math.max(cli.hookedAt, at);
}

export function markRecorded(cli: CliFacts, id: string, at: number): void {
  cli.recorded = { id, at };
}
