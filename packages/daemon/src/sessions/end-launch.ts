import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '@aiq/core/text';
import { isAlive } from '@aiq/pool/process-identity';
import { commandOf, listProcesses, type Process } from '../os/processes.ts';
import { redact } from '../redact.ts';
import { classify, describe, type LaunchFacts, type LaunchProcesses } from './launch-processes.ts';

/** Time for the user's own end-of-session hooks, and for a command to clean up. */
const TERM_MS = 5000;
/** What is left of a dead CLI has nothing to save. */
const LEFTOVER_TERM_MS = 200;

function signal(processes: Process[], name: NodeJS.Signals): void {
  for (const p of processes) {
    try {
      if (isAlive(p)) process.kill(p.pid, name);
    } catch {
      // It has just ended, or runs as another user under sudo.
    }
  }
}

/** Asks, waits, and then insists. A process that aiq may not signal is given up on. */
export async function terminate(processes: Process[], patienceMs: number): Promise<void> {
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    signal(processes, name);
    for (const began = performance.now(); performance.now() - began < (name === 'SIGTERM' ? patienceMs : TERM_MS); ) {
      if (!processes.some(isAlive)) return;
      await sleep(1 + (performance.now() - began) / 200);
    }
  }
}

const redacted = (lines: string[]): Promise<string[]> =>
  Promise.all(lines.map(async (line) => clip(await redact(line), 300)));

/** Waits for the launch's commands until `graceUntil()`, then ends all of it but what it detached. */
export async function endLaunch(
  facts: () => LaunchFacts,
  graceUntil: () => number,
  onWaiting: (commands: string[]) => void,
): Promise<{ ended: string[]; left: string[] }> {
  const look = async (): Promise<LaunchProcesses> => classify(await listProcesses(), facts());
  let found = await look();
  let told = '';
  for (let pause = 5; found.commands.length > 0 && Date.now() < graceUntil(); pause = Math.min(250, pause * 1.5)) {
    const groups = [...new Set(found.commands.map(({ group }) => group))].join();
    // A hook of the user's is over before it would be worth a mention.
    if (pause > 50 && groups !== told) {
      told = groups;
      onWaiting(await redacted(describe(found.commands)));
    }
    await sleep(pause);
    found = await look();
  }

  const ended = describe(found.commands);
  const left = describe(found.detached);
  // Claude Code 2.1.358 takes a tenth of a second longer to exit while a background hook is waiting.
  await terminate(
    found.helpers.filter(({ pid }) => commandOf(pid).endsWith('/listen.sh')),
    LEFTOVER_TERM_MS,
  );
  // The CLI goes before its other hooks: one that holds a request back must not let go while the CLI could still send it.
  await terminate([...found.cli, ...found.commands], TERM_MS);
  // Only a command can have started something since the last look.
  const groups = new Set(found.commands.map(({ group }) => group));
  const strays = groups.size > 0 ? (await listProcesses()).filter((p) => groups.has(p.group) && !p.ignoresHangup) : [];
  await terminate([...found.helpers, ...strays], LEFTOVER_TERM_MS);
  return { ended: await redacted(ended), left: await redacted(left) };
}
