import { execa } from 'execa';
import type { Env } from './env.ts';

/** A refusal comes at once, or when a call on the system bus times out after 25 s. */
const REFUSAL_MS = 30_000;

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

/** Keeps the machine awake while that is wanted. An inhibitor that is missing or refused is tried only once. */
export function keepAwake(env: Env, platform = process.platform): { set(wanted: boolean): void } {
  const candidates = inhibitors(platform);
  let release: (() => void) | null = null;

  function hold(): void {
    if (!candidates[0]) return;
    const [file, ...args] = candidates[0];
    const since = performance.now();
    const child = execa(file, args, { env, extendEnv: false, stdio: ['pipe', 'ignore', 'ignore'], reject: false });
    const releaseThis = (): void => void child.stdin.end();
    release = releaseThis;
    void child.then(() => {
      if (release !== releaseThis) return;
      release = null;
      if (performance.now() - since < REFUSAL_MS) candidates.shift();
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
