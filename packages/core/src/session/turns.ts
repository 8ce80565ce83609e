/** What the end of a turn, good or bad, means for the session. */
import { type Headroom, headrooms } from '../headroom.ts';
import type { ContinueCause } from '../messages.ts';
import type { NoteFacts } from '../note.ts';
import { leftPct } from '../quota.ts';
import type { Signal } from '../signal.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import { type Draft, finish, needUser, record, shun } from './draft.ts';
import { unread } from './meter.ts';
import { accountOf, needOf } from './options.ts';
import type { CheckResult } from './protocol.ts';
import type { Handoff, Launch } from './state.ts';

/** A vendor that winds a turn down by itself does so at about 95%. */
const WIND_DOWN_LEFT_PCT = 6;
/** An error that aiq cannot explain is retried this often before the user is asked. */
const UNEXPLAINED_RETRIES = 2;
/** Failed checks in a row on an unchanged tree, after which another round is unlikely to help. */
const STUCK_ROUNDS = 3;

/** The note, unless a later prompt or a message that the agent has yet to answer has voided its status. */
const validNote = ({ s, w }: Draft, launch: Launch): NoteFacts | null =>
  w.note && w.note.writtenAt >= launch.promptedAt && s.inbox.length === 0 ? w.note : null;

export function noteAge(d: Draft, launch: Launch): Handoff['note'] {
  if (!d.w.note) return 'none';
  return d.w.note.writtenAt >= Math.max(launch.editedAt, launch.promptedAt) ? 'current' : 'stale';
}

/** The user's unanswered prompts, in the order in which they were typed. */
export const joined = (first: string | null, second: string | null): string | null =>
  first === null || first === second ? second : second === null ? first : `${first}\n\n${second}`;

export function owe({ s }: Draft, cause: ContinueCause, refused: string | null = null): void {
  const { due } = s;
  if (due?.kind === 'continue') due.refused = joined(due.refused, refused);
  else if (due && refused !== null) s.inbox.push({ id: ++s.serial, text: refused });
  else if (refused !== null && !s.conversation) s.due = { kind: 'prompt', text: refused };
  else s.due ??= { kind: 'continue', cause, refused, check: null };
}

function startCheck(d: Draft): void {
  d.s.due = null;
  d.s.checking = ++d.s.serial;
  d.effects.push({ type: 'check', id: d.s.checking });
}

/** Acts on a note that says `complete` or `blocked`, and returns whether there was one. */
export function heedNote(d: Draft, launch: Launch): boolean {
  const status = validNote(d, launch)?.status ?? 'continue';
  if (status === 'continue') return false;
  if (d.s.halt || d.s.checking !== null) return true;
  if (status === 'blocked') {
    d.s.due = null;
    needUser(d, 'blocked', 'The agent is blocked. `aiq long report` shows its note, and `aiq long say` answers it.');
  } else if (d.s.until) startCheck(d);
  else finish(d, "The agent's note says that the task is complete.");
  return true;
}

export function leaveTurn(launch: Launch): void {
  launch.working = false;
  launch.held = false;
  launch.goOn = null;
  launch.turnEndedAt = null;
  launch.sending = null;
  launch.dialog = null;
  launch.overtaken = [];
  launch.tools = Object.fromEntries(Object.entries(launch.tools).filter(([, { agent }]) => agent !== null));
}

/** The agent had ended its turn, and is only at work on the request for a note that followed. */
export const isOnlyAsked = ({ ask }: Launch): boolean => ask?.kind === 'wrap-up' && ask.cause === 'turn-ended';

/** Work was cut short against the agent's will, so it is owed a continue unless its note says otherwise. */
export function cutShort(d: Draft, launch: Launch, cause: ContinueCause): void {
  const onlyAsked = isOnlyAsked(launch);
  if (!heedNote(d, launch) && !d.s.halt) {
    d.s.checking = null;
    d.s.inDoubt = onlyAsked && launch.unanswered === null && noteAge(d, launch) !== 'current';
    if (!d.s.inDoubt) owe(d, cause, launch.unanswered);
  }
  leaveTurn(launch);
  // Any other wrap-up still holds: the agent acts on it if the vendor continues the turn by itself.
  if (onlyAsked) launch.ask = null;
  launch.subagents = [];
  launch.unanswered = null;
  launch.carrying = [];
}

export function turnFailed(
  d: Draft,
  launch: Launch,
  { cause, detail }: Extract<Signal, { type: 'turn-failed' }>,
): void {
  const { s, w } = d;
  // A hook and the transcript both report a failure, and the later one may know better what it was.
  const repeated = launch.failure !== null;
  if (repeated && (cause === launch.failure || (cause !== 'limit' && cause !== 'history'))) return;
  launch.failure = cause;
  if (!repeated) cutShort(d, launch, cause === 'limit' ? 'quota' : cause === 'signed-out' ? cause : 'error');
  s.pause = null;
  if (!s.due) return;

  if (cause === 'limit' || cause === 'signed-out') {
    if (s.due.kind === 'continue' && s.due.cause === 'error') s.due.cause = 'quota';
    s.prefer = null;
    d.effects.push({ type: 'scout' });
    const message = `${launch.account} is signed out. Run \`aiq account login ${launch.account}\`.`;
    if (cause === 'signed-out')
      d.effects.push({ type: 'notify', event: 'needs-you', account: launch.account, message });
    return;
  }
  s.prefer = launch.account;
  const onHistory = cause === 'history' || (cause === 'other' && launch.resumed && !launch.answered);
  if (onHistory && !s.restarted) {
    s.fresh = 'the vendor could not read the conversation';
  } else if (cause === 'server' || cause === 'throttle' || s.failedTurns < UNEXPLAINED_RETRIES) {
    s.pause = {
      until: w.now + backoff(s.failedTurns++, 5 * SECOND, 10 * MINUTE),
      why: `The turn ended in an error (${detail})`,
    };
  } else {
    needUser(d, 'error', 'Turns keep ending in an error that aiq cannot explain. `aiq long attach` shows it.', {
      detail,
    });
  }
}

/** The end of a turn near a limit may be the vendor's doing, so the agent is asked for a note that says. */
function askIfWoundDown(d: Draft, launch: Launch): void {
  const { s, w } = d;
  const account = accountOf(d, launch.account);
  if (!account || !w.traits[launch.provider]?.windsDown) return;
  const rooms = headrooms(account, needOf(d), w.policy, w.now);
  // The reading of a turn's last request comes after its end.
  const left = (room: Headroom) => leftPct(room.window, w.now) - room.burn * Math.min(1, unread(launch, room));
  if (rooms.every((room) => left(room) > WIND_DOWN_LEFT_PCT)) return;
  s.inDoubt = rooms.some(({ room, burn }) => room < burn);
  if (s.inDoubt) return;
  launch.ask = { kind: 'wrap-up', cause: 'turn-ended', id: ++s.serial, postedAt: w.now, deliveredAt: w.now };
  launch.sending = { via: 'wake', since: w.now, submitted: false };
  d.effects.push({ type: 'wake', token: launch.token, id: s.serial, brief: { ask: 'turn-ended' } });
}

/** The agent has ended its turn, and its subagents are through. */
export function judgeTurn(d: Draft, launch: Launch): void {
  const { s } = d;
  const ask = launch.ask?.deliveredAt ? launch.ask : null;
  // The main agent never heard of what stopped its subagents, whose work is unfinished all the same.
  const cut = launch.subagentsCut ? (s.drain ? 'drain' : 'quota') : null;
  launch.turnEndedAt = null;
  if (launch.ask?.kind === 'wrap-up') launch.ask = null;
  if (s.halt || s.due || heedNote(d, launch)) return;

  const saysContinue = noteAge(d, launch) === 'current';
  const cause = ask?.kind === 'wrap-up' ? ask.cause : cut;
  if (cause === 'turn-ended' ? saysContinue : cause !== null) {
    owe(d, cause === 'drain' ? 'drain' : 'quota');
    // Without its subagents the account may look fine again, and would take the session back only to run low.
    if (cause === 'quota') shun(d, launch.account);
  } else if (s.until) {
    startCheck(d);
  } else if (ask && saysContinue && launch.low) {
    owe(d, 'quota');
  } else if (cause === null && s.inbox.length === 0) {
    askIfWoundDown(d, launch);
  }
}

export function judgeCheck(d: Draft, result: CheckResult, tree: string | null): void {
  const { s } = d;
  const command = s.until ?? '';
  s.checking = null;
  record(d, { type: 'check', command, ...result });
  if (result.ok) {
    if (s.inbox.length === 0) finish(d, 'The check passed.');
    return;
  }
  s.stuck = { tree, rounds: tree === s.stuck.tree ? s.stuck.rounds + 1 : 0 };
  if (s.stuck.rounds >= STUCK_ROUNDS) {
    const reason = `The check still fails after ${STUCK_ROUNDS} rounds that changed nothing. \`aiq long report\` shows its output, and \`aiq long say\` sends the agent on.`;
    needUser(d, 'check', reason);
    return;
  }
  const output = result.timedOut ? `${result.output}\n(ended at its time limit)` : result.output;
  s.due = { kind: 'continue', cause: 'check', refused: null, check: { command, output } };
  s.prefer = s.account;
}
