/** Ways to script the agent, and to meddle with what runs under it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TASK } from '@aiq/rehearsal/agent';
import { attempt } from '@aiq/rehearsal/files';
import type { Exchange } from '@aiq/rehearsal/stand-ins';
import type { Reply } from '@aiq/rehearsal/vendor';
import { parseAccount } from '@aiq/rehearsal/vendors';
import type { World } from '@aiq/rehearsal/world';

export const BOTH = ['claude', 'codex'] as const;

export const says = (turn: Exchange | undefined, text: string): boolean =>
  turn?.blocks.some((block) => block.includes(text)) ?? false;

/** The main agent's next replies, one for each request. After them it is the scripted agent again. */
export function script(w: World, ...replies: (Reply | ((turn: Exchange) => Reply))[]): void {
  w.override = (turn) => {
    const reply = turn.subagent ? undefined : replies.shift();
    return typeof reply === 'function' ? reply(turn) : reply;
  };
}

export const fileText = (w: World, name: string): string | undefined =>
  attempt(() => readFileSync(join(w.workspace, name), 'utf8'));

export const running = (w: World, command: string): boolean => w.processes().some((p) => p.command.trim() === command);

export async function killDaemon(w: World): Promise<number> {
  const { pid } = await w.json<{ pid: number }>('daemon', 'status');
  process.kill(pid, 'SIGKILL');
  return pid;
}

export async function agentPid(w: World): Promise<number> {
  return (await w.until('agent', () => w.agents()[0])).pid;
}

/** Has the daemon's notifications logged, and returns a reader of that log. */
export function hearNotifications(
  w: World,
  moreConfig = '',
): () => { event: string; account: string; message: string }[] {
  const log = join(w.root, 'notifications');
  w.configure(`${moreConfig}\n[notify]\ncommand = ["sh", "-c", "printf '%s\\\\n' \\"$(cat)\\" >> '${log}'"]\n`);
  return () =>
    attempt(() => readFileSync(log, 'utf8'), '')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
}

/** A session with no job, in which the user's first message is the scripted agent's task. */
export async function startChat(w: World, id: string, flags: string[] = []): Promise<void> {
  const { provider, name } = parseAccount(id);
  await w.ok(['long', provider, '--account', name, '--detach', '--yolo', ...flags]);
  await w.ok(['long', 'say', '.', TASK]);
}

/** Types a line at the agent's prompt. */
export async function typeLine(w: World, text: string, enter = true): Promise<void> {
  const { tmux_socket = '', pane = '' } = (await w.session()) ?? {};
  const press = (...keys: string[]) => w.run('tmux', ['-S', tmux_socket, 'send-keys', '-t', pane, ...keys]);
  await press('-l', text);
  await w.until(`"${text}" on screen`, async () => (await w.pane()).includes(text));
  // Codex takes an Enter that follows at once for part of a paste.
  if (enter) await sleep(500).then(() => press('Enter'));
}
