/** The second opinion on a job that would be done. */

/** `findings` are the reviewer's words, and `why` completes "It was not reviewed, since". */
export type Review =
  | { verdict: 'accepted'; account: string }
  | { verdict: 'findings'; account: string; findings: string }
  | { verdict: 'not-run'; why: string };

/** Of a job with `--review`. */
export interface Reviews {
  /** What the last review found. Only a later review closes it. */
  open: string | null;
  /** How often findings have gone back to the agent since the user last acted. */
  rounds: number;
  /** Why the last review did not take place, if it did not. */
  missed?: string;
}

export const NO_REVIEWS: Reviews = { open: null, rounds: 0 };

const MOST_REVIEW_ROUNDS = 2;

/** What follows for a job that is done but for its review. */
export function stepAfterReview({ open, rounds }: Reviews, review: Review | null): 'done' | 'revise' | 'disputed' {
  if (review?.verdict === 'findings') return rounds < MOST_REVIEW_ROUNDS ? 'revise' : 'disputed';
  return review?.verdict === 'accepted' || open === null ? 'done' : 'disputed';
}

export function afterReview(reviews: Reviews, review: Review | null): Reviews {
  if (review?.verdict === 'findings') return { open: review.findings, rounds: reviews.rounds + 1 };
  if (review?.verdict === 'not-run') return { ...reviews, missed: reviewWords(review) };
  return review ? NO_REVIEWS : reviews;
}

export function reviewWords(review: Review): string {
  if (review.verdict === 'not-run') return `It was not reviewed, since ${review.why}.`;
  return `A review on ${review.account} found ${review.verdict === 'accepted' ? 'nothing to mend' : 'faults'}.`;
}

/** Why a job with open findings needs the user. It quotes none of them. */
export const disputeWords = (review: Review | null): string =>
  review?.verdict === 'not-run'
    ? `A review's findings are still open. The agent's answer to them was not reviewed, since ${review.why}.`
    : `The review still finds faults, after the agent had ${MOST_REVIEW_ROUNDS} rounds to mend them.`;
