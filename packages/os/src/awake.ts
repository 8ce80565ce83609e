import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Env } from './env.ts';
import { fromWindows, isWsl } from './wsl.ts';

/** A refusal comes at once, or when a call on the system bus times out after 25 s. */
const REFUSAL_MS = 30_000;
/** Well within the time that WSL waits before it stops. */
const WSL_RETRY_MS = 3000;

/** Each holds off sleep for as long as its `cat` runs, which is until the daemon closes the pipe or dies. */
function inhibitors(platform: NodeJS.Platform): [string, ...string[]][] {
  if (platform === 'darwin') return [['caffeinate', '-i', '-s', 'cat']];
  // polkit may deny "sleep" outside a desktop session, where it still grants "idle".
  return ['sleep:idle', 'idle'].map((what) => [
    'systemd-inhibit',
    `--what=${what}`,
    '--who=aiq',
    '--why=An agent is working',
    'cat',
  ]);
}

export type Hold = { set(wanted: boolean): void };

/**
 * Runs a command that ends with its input, for as long as that is wanted. `command` gives undefined when there is none
 * to run. If it ends by itself, `ended` is told how long it ran, and it is started again once that has returned.
 */
function holdWith(env: Env, command: () => string[] | undefined, ended: (ranMs: number) => unknown): Hold {
  let release: (() => void) | null = null;

  function hold(): void {
    const [file, ...args] = command() ?? [];
    if (!file) return;
    const since = performance.now();
    const child = execa(file, args, { env, extendEnv: false, stdio: ['pipe', 'ignore', 'ignore'], reject: false });
    const releaseThis = (): void => void child.stdin.end();
    release = releaseThis;
    void child.then(async () => {
      if (release === releaseThis) await ended(performance.now() - since);
      if (release !== releaseThis) return;
      release = null;
      hold();
    });
  }

  return {
    set(wanted) {
      if (wanted) {
        if (!release) hold();
        return;
      }
      release?.();
      release = null;
    },
  };
}

/** Keeps the machine awake while that is wanted. An inhibitor that is missing or refused is tried only once. */
export function keepAwake(env: Env, platform = process.platform): Hold {
  const candidates = inhibitors(platform);
  return holdWith(
    env,
    () => candidates[0],
    (ranMs) => ranMs < REFUSAL_MS && candidates.shift(),
  );
}

/** Keeps WSL running while that is wanted. wsl.exe may end with the terminal that aiq was started in, so it is never given up on. */
export const keepWslRunning = (env: Env): Hold =>
  holdWith(
    env,
    () => (isWsl(env) ? fromWindows('cat', env) : undefined),
    () => sleep(WSL_RETRY_MS, undefined, { ref: false }),
  );
