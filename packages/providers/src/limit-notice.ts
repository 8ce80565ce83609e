/** How an interactive launch tells of a limit. hooks/report-limit.sh is the other side. */

import { join } from 'node:path';
import type { CommandLine } from '@aiq/os/supervise';
import { join as shellLine } from 'shlex';

export const limitHook = (hooksDir: string, event: 'refused' | 'prompt' | 'request') => ({
  type: 'command',
  command: shellLine(['sh', join(hooksDir, 'report-limit.sh'), event]),
});

/** The hook finds the launch's files by a variable, since Codex trusts a hook by the hash of its command. */
export const withScratch = (command: CommandLine, scratch: string): CommandLine => ({
  ...command,
  env: { ...command.env, AIQ_SCRATCH: scratch },
});
