/** Runs a shell command of aiq's own under the policy that the agent has, by way of scripts/confine.mjs. */

import { delimiter, join } from 'node:path';
import { isWithin, type Sandbox, writableRoots } from '@aiq/core/sandbox';
import { type Env, envWhere } from '@aiq/os/env';
import { realPath } from '@aiq/os/files';
import { sandboxTrouble } from '@aiq/os/sandbox-tools';
import { installRoot } from '@aiq/store/paths';
import { join as shellLine } from 'shlex';

/** With these, a file of the agent's could run in the programs that set the sandbox up. Only the command gets them. */
const LOADS_CODE = /^(PATH|NODE_OPTIONS|NODE_PATH|BASH_ENV|ENV|(LD|DYLD)_\w+)$/;

/** The process to start, and its stdin. Throws where the machine has no sandbox. */
export async function confinedShell(
  command: string,
  given: Env,
  sandbox: Sandbox,
): Promise<{ argv: string[]; env: Env; input: string }> {
  const roots = writableRoots(sandbox);
  const isSafe = (dir: string) => dir.startsWith('/') && !roots.some((root) => isWithin(realPath(dir), root));
  const env = envWhere(given, (name) => !LOADS_CODE.test(name) && !sandbox.hiddenEnv.includes(name));
  env.PATH = (given.PATH ?? '').split(delimiter).filter(isSafe).join(delimiter);
  const trouble = await sandboxTrouble(env);
  if (trouble) throw new Error(trouble);

  const temporary = given.TMPDIR && !isSafe(given.TMPDIR) ? given.TMPDIR : '/tmp';
  const inside = { ...envWhere(given, (name) => LOADS_CODE.test(name)), TMPDIR: temporary, ...sandbox.env };
  const config = {
    filesystem: {
      allowWrite: roots,
      denyWrite: sandbox.readOnly,
      denyRead: sandbox.hidden,
      allowRead: sandbox.hidden.some((secret) => isWithin(sandbox.workspace, secret)) ? [sandbox.workspace] : [],
    },
    network: { allowedDomains: sandbox.hosts, deniedDomains: [], allowLocalBinding: true },
    // The library searches its folder for settings with ripgrep, and the policy has named them already.
    ripgrep: { command: 'false' },
  };
  const line = shellLine([
    '/usr/bin/env',
    ...Object.entries(inside).map((pair) => pair.join('=')),
    '/bin/sh',
    '-c',
    command,
  ]);
  return {
    argv: [process.execPath, join(installRoot(), 'scripts/confine.mjs')],
    env,
    input: JSON.stringify({ config, line }),
  };
}
