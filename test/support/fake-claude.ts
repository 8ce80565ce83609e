/** Sessions on fake-claude.sh, for when there must be more of them than real CLIs would fit in memory. */
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '@aiq/rehearsal/world';

export const FAKE_CLAUDE = join(import.meta.dirname, 'fake-claude.sh');

export interface FakeLaunch {
  pid: number;
  /** Holds its prompt. */
  file: string;
  /** When it got to work. */
  at: number;
}

export function useFakeClaude(w: World): void {
  w.env.FAKE_LAUNCHES = join(w.root, 'fake-launches');
  mkdirSync(w.env.FAKE_LAUNCHES);
  w.configure(`[providers.claude]\nbinary = "${FAKE_CLAUDE}"\n[daemon]\nlisten = "127.0.0.1:0"\n`);
}

/** Returns once `count` launches have got to work on the account with this name. */
export async function fakeLaunches(w: World, name: string, count: number): Promise<FakeLaunch[]> {
  const folder = w.env.FAKE_LAUNCHES ?? '';
  const list = () => readdirSync(folder).filter((entry) => entry.startsWith(`${name}.`));
  await w.until(`${count} launches on ${name}`, () => list().length >= count, 120);
  return list().map((entry) => {
    const file = join(folder, entry);
    return { pid: Number(entry.slice(name.length + 1)), file, at: statSync(file).mtimeMs };
  });
}

/** Puts `count` sessions to work on claude/a, each in a workspace of its own, with claude/b to spare. */
export async function fakeSessions(w: World, count: number, { job = true } = {}): Promise<FakeLaunch[]> {
  useFakeClaude(w);
  for (let n = 1; n < count; n++) w.useWorkspace(`work-${n}`);
  for (const id of ['claude/a', 'claude/b']) await w.addAccount(id);
  const chat = ['long', 'claude', '--account', 'a', '--detach', '--yolo'];
  for (const cwd of w.trusted) await (job ? w.startLong('claude/a', [], { cwd }) : w.ok(chat, { cwd }));
  return fakeLaunches(w, 'a', count);
}

export function tellFakes(launches: FakeLaunch[], what: 'limit' | 'end of turn'): void {
  for (const { pid } of launches) process.kill(pid, what === 'limit' ? 'SIGUSR1' : 'SIGUSR2');
}
