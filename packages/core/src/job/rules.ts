/** What follows when an agent ends a turn or a milestone. Sessions and the queue both go by this. */

import type { NoteStatus } from '../note.ts';
import type { Findings, FirstCheck, Inquiry } from './check.ts';
import type { Reviews } from './review.ts';
import { reviewWords, stepAfterReview } from './review.ts';

export interface Ending {
  /** What its note or result says. Null if it has none that still holds. */
  status: NoteStatus | null;
  /** The note may be older than an edit, which only a look at the tree can tell. */
  statusInDoubt: boolean;
  hasCheck: boolean;
  /** Null until aiq has looked. */
  findings: Findings | null;
  /** aiq cut its work or its subagents' short. */
  cut: boolean;
  /** It awaits a background command or a wake-up of its own. */
  awaits: boolean;
  userPresent: boolean;
  /** It has just been asked for a note. */
  asked: boolean;
  firstCheck: FirstCheck | null;
  /** Null unless the user wants the work reviewed. */
  reviews: Reviews | null;
}

type Step = 'inquire' | 'blocked' | 'done' | 'send-on' | 'await' | 'send-back' | 'leave' | 'ask';
export type NextStep = Step | 'revise' | 'disputed';

function stepBeforeReview(ending: Ending): Step {
  const { hasCheck, findings, statusInDoubt } = ending;
  const status = findings?.edited ? null : ending.status;
  const unchecked = hasCheck && !findings?.check;
  const fails = hasCheck && findings?.check?.ok === false;
  if (status === 'blocked') return statusInDoubt && !findings ? 'inquire' : 'blocked';
  if (status === 'complete' && (!findings || unchecked)) return 'inquire';
  if (status === 'complete' && !fails) return 'done';
  if (ending.cut && !fails) return 'send-on';
  if (ending.awaits && !ending.cut) return 'await';
  if (unchecked) return 'inquire';
  if (fails) return 'send-back';
  if (ending.userPresent) return 'leave';
  if (status === 'continue') return 'send-on';
  if (!ending.asked) return 'ask';
  return hasCheck && ending.firstCheck?.outcome === 'fails' ? 'done' : 'send-on';
}

export function nextStep(ending: Ending): NextStep {
  const { reviews, findings } = ending;
  const step = stepBeforeReview(ending);
  if (step !== 'done' || !reviews) return step;
  return findings?.review ? stepAfterReview(reviews, findings.review) : 'inquire';
}

const ALL_WELL: Findings = {
  before: null,
  after: null,
  check: { ok: true, exitCode: 0, timedOut: false, output: '' },
  edited: false,
  cautions: [],
};

/** The review to ask for in the next inquiry: one is due only where good findings would make the job done. */
export function reviewFor(ending: Ending): Inquiry['review'] {
  const isDone = (edited: boolean) => stepBeforeReview({ ...ending, findings: { ...ALL_WELL, edited } }) === 'done';
  const despiteEdits = isDone(true);
  return ending.reviews && (despiteEdits || isDone(false)) ? { open: ending.reviews.open, despiteEdits } : null;
}

/** Why a job is done, with what the user should look at before they believe it. */
export function doneReason({ status, hasCheck, findings }: Pick<Ending, 'status' | 'hasCheck' | 'findings'>): string {
  const says = status === 'complete' && !findings?.edited;
  const why = says
    ? `The agent says that the task is complete${hasCheck ? ', and the check passes' : ''}.`
    : 'The check has gone from failing to passing. The agent did not say whether the task is complete.';
  const cautions = findings?.cautions ?? [];
  const review = findings?.review && reviewWords(findings.review);
  return [why, review, cautions.length > 0 && `But look closely: ${cautions.join(', and ')}.`]
    .filter(Boolean)
    .join(' ');
}
