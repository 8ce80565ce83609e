import { spawnSync } from 'node:child_process';
import type { World } from '@aiq/rehearsal/world';

export const IDLE_PROGRAM = '/usr/bin/true';

/** Milliseconds from starting `argv` to its exit. */
export function timeCommand(w: World, [file = '', ...args]: string[], input?: Buffer): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(file, args, {
    cwd: w.workspace,
    env: w.env,
    input,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${[file, ...args].join(' ')} exited ${status}: ${stderr}`);
  return ms;
}
