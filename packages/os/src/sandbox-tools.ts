/** Whether this machine can confine a command. */

import type { Env } from './env.ts';
import { findExecutable } from './files.ts';
import { runTool } from './tool.ts';

const NAMESPACES = ['--unshare-user', '--unshare-pid', '--unshare-net'];
const MOUNTS = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];

/** Why no sandbox can start here, with the fix, or null if one can. */
export async function sandboxTrouble(env: Env): Promise<string | null> {
  if (process.platform === 'darwin') {
    const { failure } = await runTool(
      ['/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)', '/usr/bin/true'],
      env,
    );
    return failure && `macOS would not start a sandbox (${failure}). Start aiq outside any other sandbox`;
  }
  const bwrap = findExecutable('bwrap', env);
  if (!bwrap || !findExecutable('socat', env))
    return 'the sandbox needs bubblewrap and socat. Install both, as with `sudo apt install bubblewrap socat`';
  const { failure } = await runTool([bwrap, ...NAMESPACES, ...MOUNTS, '/bin/sh', '-c', ':'], env);
  return (
    failure &&
    `bubblewrap cannot make a sandbox here (${failure}). Allow it user namespaces, which on Ubuntu takes an AppArmor ` +
      'profile for bwrap, and in a container the right to create them'
  );
}
