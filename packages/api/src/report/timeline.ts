/** Reads a session's history as a story, and adds up its time and quota. */

import { checkWords } from '@aiq/core/job/check';
import { REMEDY_WORDS, stuckWords } from '@aiq/core/job/progress';
import { reviewWords } from '@aiq/core/job/review';
import type { Launch } from '@aiq/core/session/launch';
import type { Entry, State } from '@aiq/core/session/protocol';
import { boundsWords } from '@aiq/core/session/status';
import type { Ask } from '@aiq/core/signal';
import { iso, SECOND } from '@aiq/core/time';
import type { Dated } from '@aiq/store/history';
import type { Gap } from './downtime.ts';
import type { AccountUse, Moment, TimeSpent } from './report.ts';

type History = Dated<Entry>[];
type Told = Pick<Moment, 'kind' | 'summary'> & { details?: string[] };

/** Reasons end in a sentence that points to the report, which its reader does not need. */
export const withoutReportHint = (reason: string | null): string | null =>
  reason?.replace(/ `aiq long report` shows [^.]*\./, '') ?? null;

const WORKING: State[] = ['working', 'draining'];
const MOVING: State[] = ['starting', 'moving'];

/**
 * Each state entry with how long that state lasted. The last one lasts until `now`. A wait goes on while nothing
 * watches, but work is not known to, so its share of `gaps` is `downMs` instead.
 */
function stretches(history: History, now: number, gaps: Gap[] = []) {
  const states = history.flatMap(({ at, entry }) => (entry.type === 'state' ? [{ at, entry }] : []));
  return states.map(({ at, entry }, index) => {
    const end = states[index + 1]?.at ?? now;
    const overlap = ([from, to]: Gap) => Math.max(0, Math.min(to, end) - Math.max(from, at));
    const downMs = [...WORKING, ...MOVING].includes(entry.state) ? gaps.reduce((sum, gap) => sum + overlap(gap), 0) : 0;
    return { entry, downMs, ms: Math.max(0, end - at - downMs) };
  });
}

const secondsIn = (spent: ReturnType<typeof stretches>, states: State[]): number =>
  Math.round(spent.reduce((sum, { entry, ms }) => sum + (states.includes(entry.state) ? ms : 0), 0) / SECOND);

export function timeSpent(history: History, now: number, gaps: Gap[]): TimeSpent {
  const spent = stretches(history, now, gaps);
  return {
    worked_seconds: secondsIn(spent, WORKING),
    waited_seconds: secondsIn(spent, ['waiting']),
    moving_seconds: secondsIn(spent, MOVING),
    idle_seconds: secondsIn(spent, ['idle', 'paused']),
    needs_you_seconds: secondsIn(spent, ['needs-you']),
    down_seconds: Math.round(spent.reduce((sum, { downMs }) => sum + downMs, 0) / SECOND),
  };
}

/** In the order of first use. `running` is the launch that has no end in the history yet. */
export function accountUse(history: History, running: Launch | null, now: number, gaps: Gap[]): AccountUse[] {
  const launched = history.flatMap(({ entry }) => (entry.type === 'launch' ? [entry.account] : []));
  const spending = history.flatMap(({ entry }) =>
    entry.type === 'launch-ended'
      ? Object.entries(entry.spentPct).map(([key, pct]) => ({ on: entry.account, key, pct }))
      : [],
  );
  if (running)
    for (const [key, { spentPct }] of Object.entries(running.meter.windows))
      spending.push({ on: running.account, key, pct: spentPct });
  const spent = stretches(history, now, gaps);
  return [...new Set(launched)].map((account) => {
    const used: Record<string, number> = {};
    for (const { on, key, pct } of spending)
      if (on === account) used[key] = Number(((used[key] ?? 0) + pct).toFixed(2));
    const here = spent.filter(({ entry }) => entry.account === account);
    return {
      account,
      launches: launched.filter((id) => id === account).length,
      worked_seconds: secondsIn(here, WORKING),
      used_pct: used,
    };
  });
}

function launchTold({ account, from, how, choice, passedOver }: Extract<Entry, { type: 'launch' }>): Told {
  const details = [
    ...(choice ? [`${how === 'resume' ? 'Resumed the conversation' : 'Started fresh'}: ${choice}.`] : []),
    ...passedOver.map((other) => `Passed over ${other.account}: ${other.reason.replace(/\.$/, '')}.`),
  ];
  if (from === null) return { kind: 'start', summary: `Started on ${account}.`, details };
  if (from === account) return { kind: 'restart', summary: `Started again on ${account}.`, details };
  return { kind: 'move', summary: `Moved from ${from} to ${account}.`, details };
}

const WAKE_CAUSES: Record<string, string> = {
  quota: 'there is quota again',
  check: 'the check failed',
  message: 'you sent a message',
  error: 'its turn ended in an error',
  unfinished: 'it had stopped with work left',
  resumed: 'you resumed the job',
  review: 'the review found faults',
};
const REQUESTS = {
  'wrap-up': 'to wrap up',
  checkpoint: 'to keep a note',
  note: 'for a note that says whether work remains',
};
const ENDINGS = {
  stopped: 'You stopped the session.',
  quit: 'You quit the agent.',
  'stop-time': 'The stop time came.',
};

const declineWords = ({ kind, about }: Pick<Ask, 'kind' | 'about'>): string =>
  kind === 'departure' ? `Kept the agent from entering ${about}.` : `The agent went on without ${about}.`;

function told(entry: Entry, at: number): Told | null {
  const kind = entry.type;
  switch (kind) {
    case 'state':
      if (entry.state === 'waiting') return { kind: 'wait', summary: entry.reason ?? 'Waiting.' };
      if (entry.state === 'paused') return { kind: 'pause', summary: 'You paused the job.' };
      if (entry.state === 'done') return { kind: 'done', summary: 'Done.' };
      return entry.state === 'needs-you'
        ? { kind: 'needs-you', summary: withoutReportHint(entry.reason) ?? 'It needs you.' }
        : null;
    case 'launch':
      return launchTold(entry);
    case 'model':
      return { kind, summary: `The model is ${entry.model}.` };
    case 'woken':
      return { kind, summary: `Sent the agent on: ${WAKE_CAUSES[entry.cause] ?? 'it had been paused'}.` };
    case 'asked':
      return { kind, summary: `Asked the agent ${REQUESTS[entry.kind]}.` };
    case 'launch-ended':
      return {
        kind,
        summary: `Left ${entry.account}: ${entry.why}.`,
        details: entry.screen ? [`Its last screen, with any text that you had not sent, is in ${entry.screen}.`] : [],
      };
    case 'conversation':
      return null;
    case 'task':
      return { kind, summary: `You gave the task: ${entry.text}` };
    case 'resumed':
      return { kind, summary: 'You resumed the job.' };
    case 'set':
      return { kind, summary: boundsWords(entry.changes, at) };
    case 'check':
      return { kind, summary: `${entry.first ? 'Before the start, the' : 'The'} check ${checkWords(entry)}.` };
    case 'declined':
      return { kind, summary: declineWords(entry), details: entry.detail ? [entry.detail] : [] };
    case 'stuck':
      return { kind, summary: REMEDY_WORDS[entry.remedy], details: [stuckWords(entry).detail ?? []].flat() };
    case 'review':
      return { kind, summary: reviewWords(entry), details: 'findings' in entry ? [entry.findings] : [] };
    case 'undone':
      return {
        kind,
        summary: `You returned to restore point ${entry.to}. Point ${entry.saved} has what was there before.`,
      };
    case 'message':
      return { kind, summary: `You said: ${entry.text}` };
    case 'ended':
      return { kind, summary: ENDINGS[entry.outcome] };
  }
}

/** One entry of a history in words, or null for one that is only bookkeeping. */
export function momentOf({ at, entry }: Dated<Entry>): Moment | null {
  const words = told(entry, at);
  const account = 'account' in entry ? entry.account : null;
  return words && { at: iso(at), account, details: [], seconds: null, ...words };
}

export function timeline(history: History, now: number): Moment[] {
  const lengths = new Map<Entry, number>(stretches(history, now).map(({ entry, ms }) => [entry, ms]));
  return history.flatMap((dated) => {
    const moment = momentOf(dated);
    if (moment?.kind !== 'wait' && moment?.kind !== 'needs-you') return moment ?? [];
    return { ...moment, seconds: Math.round((lengths.get(dated.entry) ?? 0) / SECOND) };
  });
}
