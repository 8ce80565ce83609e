/** WSL stops a distribution, with all that runs in it, some 15 s after the last Windows program has let go of it. */
import type { Env } from './env.ts';
import { findExecutable } from './files.ts';

/** For a PATH that leaves Windows out. */
const WINDOWS_PROGRAMS = '/mnt/c/Windows/System32';

export const isWsl = (env: Env): boolean => Boolean(env.WSL_DISTRO_NAME);

/** The command line with which Windows runs `program` in this distribution, which stays up for as long as it runs. */
export function fromWindows(program: string, env: Env): [string, ...string[]] {
  const wsl = findExecutable('wsl.exe', env) ?? `${WINDOWS_PROGRAMS}/wsl.exe`;
  return [wsl, '--distribution', env.WSL_DISTRO_NAME ?? '', '--exec', program];
}
