/** A history as the timeline draws it: stretches and marks on the accounts' lanes. */
import type { Entry, State } from '@aiq/core/session/protocol';
import type { TaskEntry } from '@aiq/core/task/protocol';
import type { Dated } from '@aiq/store/history';
import type { Gap } from '../report/downtime.ts';
import { momentOf } from '../report/timeline.ts';

export interface Stretch {
  /** Empty for a batch, whose slots go from account to account. */
  account: string;
  kind: 'working' | 'moving' | 'waiting' | 'needs-you' | 'idle' | 'down';
  from: number;
  /** Null while it lasts. */
  to: number | null;
  reason: string | null;
  /** Of a batch: the slot, what it worked on, and the item if it was only one. */
  slot?: number;
  label?: string;
  item?: number | undefined;
}

export type Mark = { at: number; account: string; summary: string } & (
  | { kind: 'move'; from: string }
  | { kind: 'check'; ok: boolean }
);

export interface Track {
  view: 'sessions' | 'queue';
  id: string;
  workspace: string;
  stretches: Stretch[];
  marks: Mark[];
}

const KINDS: Record<State, Stretch['kind'] | null> = {
  starting: 'working',
  working: 'working',
  draining: 'moving',
  moving: 'moving',
  waiting: 'waiting',
  'needs-you': 'needs-you',
  idle: 'idle',
  paused: 'idle',
  done: null,
  stopped: null,
};
/** The lane of a session that waits for its first account. */
const NO_ACCOUNT = 'no account';

const OUTAGE = 'The daemon or the machine was down or asleep, so no work is known of in this time.';

/** A wait goes on while nothing watches, but work is not known to. The report counts it in the same way. */
function cutAtOutages(stretch: Stretch, outages: Gap[]): Stretch[] {
  if (stretch.kind !== 'working' && stretch.kind !== 'moving') return [stretch];
  const end = stretch.to ?? Infinity;
  const pieces: Stretch[] = [];
  let from = stretch.from;
  for (const [down, up] of outages) {
    if (up <= from || down >= end) continue;
    if (down > from) pieces.push({ ...stretch, from, to: down });
    pieces.push({ ...stretch, kind: 'down', from: Math.max(from, down), to: Math.min(up, end), reason: OUTAGE });
    from = up;
  }
  return from < end || pieces.length === 0 ? [...pieces, { ...stretch, from }] : pieces;
}

/** A new daemon takes work up before its first sign of life, so one outage can cover several stretches. It is drawn as one. */
export function withOutages(stretches: Stretch[], outages: Gap[]): Stretch[] {
  const drawn: Stretch[] = [];
  for (const piece of stretches.flatMap((stretch) => cutAtOutages(stretch, outages))) {
    const last = drawn.at(-1);
    const goesOn = last?.to === piece.from && last.account === piece.account && last.slot === piece.slot;
    if (goesOn && last.kind === 'down' && piece.kind === 'down') last.to = piece.to;
    else drawn.push(piece);
  }
  return drawn;
}

export function sessionTrack(id: string, workspace: string, history: Dated<Entry>[], outages: Gap[]): Track {
  const stretches: Stretch[] = [];
  const marks: Mark[] = [];
  let account = NO_ACCOUNT;
  for (const dated of history) {
    const { at, entry } = dated;
    const summary = momentOf(dated)?.summary ?? '';
    if (entry.type === 'check' && account !== NO_ACCOUNT)
      marks.push({ kind: 'check', at, account, summary, ok: entry.ok });
    if (entry.type === 'launch' && entry.from && entry.from !== entry.account)
      marks.push({ kind: 'move', at, account: entry.account, summary, from: entry.from });
    if (entry.type !== 'state') continue;
    account = entry.account ?? NO_ACCOUNT;
    // The first check runs before an account is chosen, and is no work of an agent.
    const kind = entry.state === 'starting' && account === NO_ACCOUNT ? null : KINDS[entry.state];
    const last = stretches.at(-1);
    if (last?.to === null && last.kind === kind && last.account === account) continue;
    if (last) last.to ??= at;
    if (kind) stretches.push({ account, kind, from: at, to: null, reason: entry.reason });
  }
  return { view: 'sessions', id, workspace, stretches: withOutages(stretches, outages), marks };
}

export function taskTrack(id: string, workspace: string, history: Dated<TaskEntry>[], outages: Gap[]): Track {
  const stretches: Stretch[] = [];
  const marks: Mark[] = [];
  for (const { at, entry } of history) {
    const last = stretches.at(-1);
    if (entry.type === 'milestone-start') {
      const { account, n } = entry;
      const reason = `Milestone ${n}.`;
      stretches.push({ account, kind: 'working', from: at, to: null, reason });
      if (last && last.account !== account)
        marks.push({ kind: 'move', at, account, from: last.account, summary: `Milestone ${n} went to ${account}.` });
    } else if (last && entry.type === 'milestone-end') last.to = at;
    else if (last && entry.type === 'task-check') {
      const summary = `The check ${entry.ok ? 'passed' : 'failed'}.`;
      marks.push({ kind: 'check', at, account: last.account, summary, ok: entry.ok });
    }
  }
  return { view: 'queue', id, workspace, stretches: withOutages(stretches, outages), marks };
}
