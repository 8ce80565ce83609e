/** Asks the user's own shell, since only it knows what its start-up files define. */

import { basename } from 'node:path';
import type { Pool } from '@aiq/pool/pool';
import { execa } from 'execa';
import { aliasCheck, WARNING } from '../everyday/aliases.ts';
import { SHELLS, START_UP } from '../everyday/shells.ts';
import { shimState } from '../everyday/shims.ts';
import { type Finding, fail, warn } from './finding.ts';

/** A start-up file with many plugins takes a second or two. */
const TIMEOUT_MS = 15_000;

export async function checkAliases({ paths, env }: Pool): Promise<Finding[]> {
  const { SHELL: program = '' } = env;
  const shell = SHELLS.find((name) => name === basename(program));
  if (!shell || !shimState(paths, env).some(({ installed }) => installed)) return [];
  // Detached, since an interactive shell would take the terminal. On macOS a terminal's shell is a login shell.
  const flags = [...(process.platform === 'darwin' ? ['-l'] : []), '-i', '-c'];
  const { stderr = '', timedOut } = await execa(program, [...flags, aliasCheck(shell, paths.shims)], {
    env,
    extendEnv: false,
    stdin: 'ignore',
    stdout: 'ignore',
    detached: true,
    reject: false,
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  const found = new Map([...stderr.matchAll(WARNING)].map(([, kind, name]) => [name, kind]));
  if (found.size === 0 && timedOut)
    return [warn('shims', `${shell} did not start in time, so its aliases were not checked.`, null)];
  return [...found].map(([name, kind]) =>
    fail(
      'shims',
      `Your ${kind} ${name} goes round the shim, and so round your accounts and workspace rules.`,
      `Take it out of ${START_UP[shell].file} or the file that defines it, or have it run plain \`${name}\`.`,
    ),
  );
}
