/** The one way in which aiq ends an agent, a worker or a check. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Family, FamilyMembers } from './process-family.ts';
import { describeJobs, groupsOf, membersOf } from './process-family.ts';
import type { ProcessId } from './process-identity.ts';
import { commandOf, isAlive, sendSignal } from './process-identity.ts';
import { listProcesses } from './processes.ts';

/** Time for the user's own end-of-session hooks, and for a command to clean up. */
const TERM_MS = 5000;
/** What is left of a dead CLI has nothing to save. */
const LEFTOVER_TERM_MS = 200;

/** Sends SIGTERM, waits, and then sends SIGKILL. A process that aiq may not signal is given up on. */
export async function terminate(processes: ProcessId[], patienceMs = TERM_MS): Promise<void> {
  for (const [signal, waitMs] of [
    ['SIGTERM', patienceMs],
    ['SIGKILL', TERM_MS],
  ] as const) {
    const alive = processes.filter(isAlive);
    for (const { pid } of alive) sendSignal(pid, signal);
    // A stopped process acts on SIGTERM only once it runs again.
    for (const { pid } of alive) sendSignal(pid, 'SIGCONT');
    for (const began = performance.now(); performance.now() - began < waitMs; ) {
      if (!processes.some(isAlive)) return;
      await sleep(1 + (performance.now() - began) / 200);
    }
  }
}

export interface Grace {
  /** Until when the commands may run. It is asked again and again, so it can change. */
  until(): number;
  /** Told of the commands that are waited for, whenever they change. */
  onWaiting?(commands: string[]): Promise<void>;
}

/** Waits for the family's commands. Gives its members then, and whether there was anything to wait for. */
export async function awaitCommands(family: () => Family, grace?: Grace): Promise<FamilyMembers & { waited: boolean }> {
  let told = '';
  for (let pause = 5, waited = false; ; pause = Math.min(250, pause * 1.5), waited = true) {
    const members = membersOf(await listProcesses(), family());
    if (members.commands.length === 0 || !grace || Date.now() >= grace.until()) return { ...members, waited };
    const groups = groupsOf(members.commands).join();
    // A hook of the user's is over before it would be worth a mention.
    if (pause > 50 && groups !== told) {
      told = groups;
      await grace.onWaiting?.(describeJobs(members.commands));
    }
    await sleep(pause);
  }
}

/** Ends all of a family but what it detached. Gives the commands that it ended, and those that it left running. */
export async function endMembers({ cli, commands, helpers, detached }: FamilyMembers) {
  const leftovers = { ended: describeJobs(commands), left: describeJobs(detached) };
  // Claude Code 2.1.358 takes a tenth of a second longer to exit while a background hook is waiting.
  await terminate(
    helpers.filter(({ pid }) => commandOf(pid).endsWith('/listen.sh')),
    LEFTOVER_TERM_MS,
  );
  // The CLI goes before its other hooks: one that holds a request back must not let go while the CLI could still send it.
  await terminate([...cli, ...commands]);
  // Only a command can have started something since the last look.
  const groups = new Set(groupsOf(commands));
  const strays = groups.size > 0 ? (await listProcesses()).filter((p) => groups.has(p.group) && !p.ignoresHangup) : [];
  await terminate([...helpers, ...strays], LEFTOVER_TERM_MS);
  return leftovers;
}

/** Ends a family that has no terminal. What its root had let go of is known for its own only once the root is gone. */
export async function endFamily(family: Family, grace?: Grace): Promise<void> {
  const members = await awaitCommands(() => family, grace);
  // A stopped CLI that has waited would send its commands' output to the model before it saw a SIGTERM.
  if (members.waited) for (const { pid } of members.cli) sendSignal(pid, 'SIGKILL');
  await endMembers(members);
  if (members.agent) await endMembers(await awaitCommands(() => family));
}
