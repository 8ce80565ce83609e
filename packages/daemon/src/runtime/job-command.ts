import type { Intent } from '@aiq/core/intent';
import type { CheckResult } from '@aiq/core/job/check';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import { sandboxFor } from '@aiq/pool/sandbox/policy';
import { deeper } from '@aiq/runner/environment';
import { runCheck } from '@aiq/workspace/check';
import { redact } from '@aiq/workspace/redact';

export interface CommandPlace {
  workspace: string;
  env: Env;
  intent: Intent;
}

/**
 * Runs a check, or one of a batch's commands. It runs code that an agent can edit, so it has the agent's sandbox, and
 * counts as the agent where approval is concerned. Never rejects.
 */
export async function runJobCommand(
  pool: Pool,
  { workspace, env, intent }: CommandPlace,
  command: string,
  signal: AbortSignal,
  onStdout?: (chunk: Buffer) => void,
): Promise<CheckResult> {
  const timeoutMs = pool.config.long.check_timeout_seconds * SECOND;
  const sandbox = () => sandboxFor(pool, intent, { workspace, env });
  const result = await runCheck({
    command,
    cwd: workspace,
    env: deeper(env, Infinity),
    sandbox,
    timeoutMs,
    signal,
    onStdout,
  });
  return { ...result, output: await redact(result.output) };
}
