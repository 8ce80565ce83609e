/** Looks at a job's workspace and runs its check, for a session or a task. */

import type { Intent } from '@aiq/core/intent';
import type { CheckResult, Findings, Inquiry } from '@aiq/core/job/check';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { sandboxFor } from '@aiq/pool/sandbox/policy';
import { deeper } from '@aiq/runner/environment';
import { restorePointsOf, startPointOf } from '@aiq/store/history';
import { cautionsSince } from '@aiq/workspace/cautions';
import { runCheck } from '@aiq/workspace/check';
import { fingerprint, survey } from '@aiq/workspace/fingerprint';
import { redact } from '@aiq/workspace/redact';
import type { Services } from './services.ts';

export interface JobPlace {
  /** The session or the task. */
  owner: string;
  workspace: string;
  env: Env;
  until: string | null;
  intent: Intent;
}

const PASSED: CheckResult = { ok: true, exitCode: 0, timedOut: false, output: '' };

/** Never rejects. */
export async function inquire(
  { pool, log }: Services,
  { owner, workspace, env, until, intent }: JobPlace,
  inquiry: Inquiry,
  signal: AbortSignal,
): Promise<Findings> {
  const { runsCheck, passedOn, editsSince, wantsCautions } = inquiry;
  const { tree: before, changedAt } = await survey(workspace, env, editsSince);
  const passed = before !== null && before === passedOn;
  const runs = runsCheck && until !== null && !passed;
  const timeoutMs = pool.config.long.check_timeout_seconds * SECOND;
  // The check runs code that the agent wrote, so it counts as the agent where approval is concerned.
  const sandbox = () => sandboxFor(pool, intent, { workspace, env });
  const result = runs
    ? await runCheck({ command: until, cwd: workspace, env: deeper(env, Infinity), sandbox, timeoutMs, signal })
    : null;
  const check = result ? { ...result, output: await redact(result.output) } : runsCheck && passed ? PASSED : null;
  const start = startPointOf(restorePointsOf(pool.db, owner));
  const looksCloser = wantsCautions && start && check?.ok !== false && !signal.aborted;
  const [after, cautions] = await Promise.all([
    runs ? fingerprint(workspace, env) : before,
    looksCloser
      ? cautionsSince(start, workspace, env, until).catch((err) => {
          log.warn({ err, owner }, 'could not compare the tree with its start');
          return ['aiq could not check whether tests were deleted'];
        })
      : [],
  ]);
  return { before, after, check, edited: editsSince !== null && changedAt > editsSince, cautions };
}
