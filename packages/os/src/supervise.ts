/** Runs a process that never outlives aiq: a worker, a milestone or a check. It is on the shims' path. */

import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import type { Grace } from './end-processes.ts';
import type { Env } from './env.ts';
import type { Family } from './process-family.ts';
import { identify, LAUNCH_VARIABLE, sendSignal, USES_PROC } from './process-identity.ts';

export interface CommandLine {
  file: string;
  args: string[];
  env: Env;
}

/** One of the two is null. */
export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Supervision {
  cwd?: string;
  stdin: 'pipe' | 'inherit';
  /** Marks the process and all that it starts, so that its orphans are found too. */
  token?: string;
  /** A command to run if aiq is killed, once the process is gone. */
  afterKill?: string[];
  /** Starting the watchdog at once takes 3 ms from a process that is starting itself. */
  watchdogDelayMs?: number;
}

export interface Supervised {
  child: ChildProcess;
  family: Family;
  /** Rejects if the process could not start. */
  exited: Promise<Exit>;
  signalGroup(signal: NodeJS.Signals): void;
  /** Stops the process at once, so that it sends nothing more, and ends it and its commands after their grace. */
  end(grace?: Grace): Promise<void>;
  /** Sends the watchdog away. Call it once the process has exited or been ended. */
  release(): void;
}

/**
 * Its input closes when aiq dies, even by SIGKILL. It then ends the process group `$0`, within 5 s, and runs "$@".
 * A CLI that was stopped short of paid usage is not continued, since it would send its next request.
 */
const WATCHDOG = `read -r _
kill -s TERM -- "-$0"
tries=0
while kill -s 0 -- "-$0" && [ $((tries += 1)) -le 50 ]; do command -p sleep 0.1; done
kill -s KILL -- "-$0"
exec "$@"`;

/** Each look starts ps. A command that is younger than this when its CLI dies may be missed. */
const SIGHTING_MS = 1000;

export const exitOf = (child: ChildProcess): Promise<Exit> =>
  new Promise((resolve, reject) =>
    child.once('exit', (code, signal) => resolve({ code, signal })).once('error', reject),
  );

/** The process has a group of its own, so that a signal also reaches a CLI behind a package manager's launcher. */
export function supervise({ file, args, env }: CommandLine, how: Supervision): Supervised {
  const { cwd, stdin, token = null, afterKill = [], watchdogDelayMs } = how;
  const startedAt = Date.now();
  const marked = token === null ? env : { ...env, [LAUNCH_VARIABLE]: token };
  const child = spawn(file, args, { cwd, env: marked, detached: true, stdio: [stdin, 'pipe', 'pipe'] });
  const { pid } = child;
  const family: Family = { root: identify(pid ?? 0), token, startedAt };
  const signalGroup = (signal: NodeJS.Signals) => void (pid && sendSignal(-pid, signal));

  let watchdog: ChildProcess | undefined;
  function startWatchdog(): void {
    if (!pid) return;
    const options = { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] } satisfies SpawnOptions;
    watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid), ...afterKill], options).on('error', () => {});
  }
  const timer = watchdogDelayMs ? setTimeout(startWatchdog, watchdogDelayMs) : void startWatchdog();

  async function look(): Promise<void> {
    family.seen = await (await import('./process-family.ts')).sight(family);
  }
  // Without /proc the token can be hidden, and an orphan is known only if it was seen before.
  const looks =
    token === null || USES_PROC ? undefined : setInterval(() => look().catch(() => {}), SIGHTING_MS).unref();
  child.once('error', () => clearInterval(looks));

  return {
    child,
    family,
    exited: exitOf(child),
    signalGroup,
    async end(grace) {
      if (child.exitCode === null && child.signalCode === null) signalGroup('SIGSTOP');
      try {
        await (await import('./end-processes.ts')).endFamily(family, grace);
      } finally {
        // Without a token, only the group knows an orphan.
        signalGroup('SIGTERM');
        signalGroup('SIGCONT');
      }
    },
    release() {
      clearTimeout(timer);
      clearInterval(looks);
      watchdog?.kill('SIGKILL');
    },
  };
}
