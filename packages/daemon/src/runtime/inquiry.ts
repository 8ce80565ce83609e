/** Looks at a job's workspace and runs its check, for a session or a task. */

import type { CheckResult, Findings, Inquiry } from '@aiq/core/job/check';
import { clip } from '@aiq/core/text';
import { restorePointsOf, startPointOf } from '@aiq/store/history';
import { cautionsSince } from '@aiq/workspace/cautions';
import { fingerprint, survey } from '@aiq/workspace/fingerprint';
import { patchSince } from '@aiq/workspace/git/changes';
import { redact } from '@aiq/workspace/redact';
import type { CommandPlace } from './job-command.ts';
import { runJobCommand } from './job-command.ts';
import type { Reviewing } from './review.ts';
import { review } from './review.ts';
import type { Services } from './services.ts';

export interface JobPlace extends CommandPlace {
  /** The session or the task. */
  owner: string;
  until: string | null;
  /** The commit that the work began from, for a job that has no restore points. */
  base?: string | undefined;
  reviewing(): Reviewing;
}

/** About 50,000 tokens. The list of files comes first, and the reviewer can read what is cut. */
const LONGEST_PATCH = 200_000;

const PASSED: CheckResult = { ok: true, exitCode: 0, timedOut: false, output: '' };

/** Never rejects. */
export async function inquire(
  services: Services,
  { owner, workspace, env, until, intent, base, reviewing }: JobPlace,
  inquiry: Inquiry,
  signal: AbortSignal,
): Promise<Findings> {
  const { pool, log } = services;
  const { runsCheck, passedOn, editsSince, wantsCautions, isFirstLook } = inquiry;
  await services.restorePoints.ready(workspace);
  const { tree: before, changedAt } = isFirstLook
    ? { tree: null, changedAt: 0 }
    : await survey(workspace, env, editsSince);
  const passed = before !== null && before === passedOn;
  const runs = runsCheck && until !== null && !passed;
  const result = runs ? await runJobCommand(pool, { workspace, env, intent }, until, signal) : null;
  const check = result ?? (runsCheck && passed ? PASSED : null);
  const start = base ? { commit: base, head: base } : startPointOf(restorePointsOf(pool.db, owner));
  const looksCloser = wantsCautions && start && check?.ok !== false && !signal.aborted;
  const [after, cautions] = await Promise.all([
    runs && !(isFirstLook && check?.ok) ? fingerprint(workspace, env) : before,
    looksCloser
      ? cautionsSince(start, workspace, env, until).catch((err) => {
          log.warn({ err, owner }, 'could not compare the tree with its start');
          return ['aiq could not check whether tests were deleted'];
        })
      : [],
  ]);
  const findings = { before, after, check, edited: editsSince !== null && changedAt > editsSince, cautions };
  if (!inquiry.review || check?.ok === false || signal.aborted) return findings;
  // An edit has voided the note.
  if (findings.edited && !inquiry.review.despiteEdits) return findings;
  const patch = start ? await patchSince({ workspace, env, from: start }).catch(() => null) : null;
  // The first cut keeps the redaction quick, and the second drops whatever the first has torn.
  const changes = patch && clip(await redact(clip(patch, 2 * LONGEST_PATCH)), LONGEST_PATCH);
  const order = { ...reviewing(), open: inquiry.review.open, changes, owner, workspace, env, signal };
  const verdict = await review(services, order);
  // The user's own hooks run in a review too, and may have changed what the check passed on.
  const last = check && until !== null ? await fingerprint(workspace, env) : after;
  if (last === after || until === null) return { ...findings, review: verdict };
  const again = await runJobCommand(pool, { workspace, env, intent }, until, signal);
  return { ...findings, check: again, after: last, ...(again.ok && { review: verdict }) };
}
