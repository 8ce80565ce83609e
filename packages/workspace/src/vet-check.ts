/** Finds what typos it can in a check without running it, as a run could disturb an agent that works in the same tree. */

import type { FirstCheck } from '@aiq/core/job/check';
import type { Env } from '@aiq/os/env';
import { runTool } from '@aiq/os/tool';

/** Only the first program counts, since a `cd` or a `.` before a later one may change where that is found. */
const FIRST_PROGRAM = /^\s*([\w./+-]+)(?=$|[\s;&|])(?!\s*\()/;

const VET = `cd "$1" || exit 0
/bin/sh -n -c "$2" || exit
case $3 in
  '') ;;
  */*) [ -e "$3" ] || { echo "$3: not found" >&2; exit 1; }
       [ -x "$3" ] || { echo "$3: not executable" >&2; exit 1; } ;;
  *) command -v -- "$3" >/dev/null || { echo "$3: not found" >&2; exit 1; } ;;
esac`;

/** Null if the shell can parse the check and finds its first program. */
export async function vetCheck(command: string, cwd: string, env: Env): Promise<FirstCheck | null> {
  const program = FIRST_PROGRAM.exec(command)?.[1] ?? '';
  const { failure } = await runTool(['/bin/sh', '-c', VET, 'sh', cwd, command, program], env);
  return failure === null ? null : { outcome: 'cannot-run', output: failure };
}
