/** Follows a job's progress, and deals with an agent that makes none. */

import type { Stuck } from '../job/progress.ts';
import { addPoints, beginSurvey, endSurvey, isLooping, mayStop, stuckOf, stuckWords } from '../job/progress.ts';
import { canWork } from '../standing.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { endLaunch } from './ending.ts';
import { heedNote } from './judge.ts';
import type { Launch } from './launch.ts';
import { isBusy, isInTurn } from './launch.ts';
import { standingsOf } from './options.ts';
import { startFreshBecause } from './records/continuity.ts';
import { takeNumber } from './records/counters.ts';
import { setWarning } from './records/job.ts';
import { queueContinue, setPendingPrompt } from './records/prompts.ts';
import { preferAccount } from './records/route.ts';
import { endJudging, needUser } from './records/verdict.ts';
import { cutShort } from './turns.ts';

/** Requests that come quicker than their readings are paced from this many on, so that their cost is known. */
const MOST_UNMEASURED = 10;
/** The pace of a loop lets this many requests go ahead of their readings. */
const MOST_UNREAD_POINTS = 2;

export function wantsReadings({ session: { job }, world }: Draft, { meter }: Launch): boolean {
  if (!job || world.policy.stuckFactor === 0) return false;
  const readAt = Math.max(0, ...Object.values(meter.windows).map(({ observedAt }) => observedAt));
  const isSuspect = isLooping(job.progress) || job.progress.remedies > 1;
  return isSuspect || meter.requests.filter((at) => at > readAt).length >= MOST_UNMEASURED;
}

export function watchProgress(draft: Draft, points: number): void {
  const { job, verdict, launch } = draft.session;
  if (!job || verdict.halt) return;
  addPoints(job.progress, points);
  // The user's Esc may fire no hook, so only a request shows that there is still an agent at work to stop.
  if (launch && isInTurn(launch) && launch.meter.atGate.length === 0 && mayStop(job.progress, draft.world.policy))
    return;
  if (beginSurvey(job.progress, draft.world.policy)) draft.effects.push({ type: 'survey' });
}

function replaceAgent(draft: Draft, stuck: Stuck): void {
  const { route, continuity, prompts, launch } = draft.session;
  const provider = launch?.provider ?? continuity.conversation?.provider;
  const other = standingsOf(draft).find((standing) => canWork(standing) && standing.account.provider !== provider);
  queueContinue(draft, 'stuck');
  if (prompts.pending?.kind === 'continue') setPendingPrompt(prompts, { ...prompts.pending, cause: 'stuck', stuck });
  startFreshBecause(continuity, 'the last agent was stuck');
  preferAccount(route, other?.account.id ?? null);
}

export function takeSurvey(draft: Draft, tree: string | null): void {
  const { job, verdict, launch, prompts } = draft.session;
  const remedy = job && endSurvey(job.progress, tree, draft.world.policy);
  if (!job || !remedy || verdict.halt) return;
  // An agent that has come to rest by itself, or says that it has, needs no remedy.
  const says = verdict.judging?.note?.status ?? 'continue';
  if (says !== 'continue' || !(verdict.judging || prompts.pending || (launch && isBusy(launch)))) return;
  // One that says so in mid-turn is stopped all the same, and then its note is judged.
  if (remedy !== 'tell' && launch && isBusy(launch) && heedNote(draft, launch, 'unfinished')) {
    cutShort(draft, launch, 'unfinished');
    endLaunch(draft, launch, 'it went on after its last note');
    return;
  }
  const stuck = stuckOf(job.progress);
  record(draft, { type: 'stuck', remedy, ...stuck });
  setWarning(job, remedy === 'tell' ? takeNumber(draft, 'serial') : null);
  if (remedy === 'tell') return;
  // No reading of this launch will show its last requests, so each counts as a point.
  addPoints(job.progress, Math.min(launch?.meter.requests.length ?? 0, MOST_UNREAD_POINTS));
  if (launch && isBusy(launch)) cutShort(draft, launch, 'stuck');
  endJudging(verdict);
  if (remedy === 'replace') replaceAgent(draft, stuck);
  else {
    const { reason, detail } = stuckWords(stuck);
    queueContinue(draft, 'unfinished');
    needUser(verdict, 'stuck', `${reason} \`aiq long say . TEXT\` sends it on.`, { detail });
  }
  if (launch) endLaunch(draft, launch, 'it was stuck');
}
