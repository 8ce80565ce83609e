/** Writes a session's `job`. job/progress.ts writes the progress in it. */

import type { FirstCheck } from '../../job/check.ts';
import { newProgress } from '../../job/progress.ts';
import type { Review } from '../../job/review.ts';
import { afterReview } from '../../job/review.ts';
import type { Draft } from '../draft.ts';
import { rulesMail, warningMail } from '../mailbox.ts';
import type { Job, Session } from '../state.ts';
import { newJob } from '../state.ts';
import { takeNumber } from './counters.ts';

export function beginJob(session: Session): void {
  session.job = newJob();
}

export function setFirstCheck(job: Job, firstCheck: FirstCheck | null): void {
  job.firstCheck = firstCheck;
}

/** The agent gets the rules with its next prompt or tool result. */
export function sendRules(draft: Draft): void {
  const job: Job | null = draft.session.job;
  if (job) job.rulesId = takeNumber(draft, 'serial');
}

export function setWarning(job: Job, id: number | null): void {
  job.warningId = id;
}

export function markJobMailClaimed(job: Job, name: string): void {
  if (job.rulesId !== null && rulesMail(job.rulesId) === name) job.rulesId = null;
  if (job.warningId !== null && warningMail(job.warningId) === name) job.warningId = null;
}

export function countDeclined(job: Job): void {
  job.declined++;
}

export function takeReview(job: Job, review: Review): void {
  job.reviews = afterReview(job.reviews, review);
}

/** The user has acted, so nothing that was counted against the agent holds. */
export function forgiveJob(job: Job): void {
  const reviews = { ...job.reviews, rounds: 0 };
  Object.assign(job, { progress: newProgress(job.progress.trees), warningId: null, declined: 0, reviews });
}
