/** How launches end, by aiq's hand or by their own. */
import type { Obstacle } from '../standing.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import { type Draft, needUser, record, saveTree } from './draft.ts';
import { interrupted } from './hear.ts';
import type { LaunchEvent } from './protocol.ts';
import { failuresOn, isBusy, type Launch } from './state.ts';
import { cutShort, heedNote, judgeTurn, noteAge, owe } from './turns.ts';

/** Failed launches in a row after which the user is asked. */
const MOST_FAILED_LAUNCHES = 5;
/** Slow further tries for a CLI that will not start, which is also how a machine with no network yet looks. */
const SLOW_RETRIES = 8;
/** A launch that worked this long wipes out the failures before it. */
const HEALTHY_MS = 5 * MINUTE;
/** How long an account on which a launch failed goes to the back of the line. */
export const SET_ASIDE_MS = 30 * MINUTE;

/** Holds the agent's requests back, gives its commands their grace, and ends it. */
export function end(d: Draft, launch: Launch, why: string, graceMs = d.w.policy.commandGraceMs): void {
  // A launch that worked until aiq ended it breaks a run of failures.
  if (launch.answered && !launch.ending) d.s.failedLaunches = 0;
  clearAway(d, launch, why, graceMs);
}

function clearAway(d: Draft, launch: Launch, why: string, graceMs: number): void {
  if (launch.ending) {
    launch.ending.graceUntil = Math.min(launch.ending.graceUntil, d.w.now + graceMs);
    return;
  }
  launch.ending = { why, graceUntil: d.w.now + graceMs, commands: [] };
  d.effects.push({ type: 'end', token: launch.token });
}

export function setAside({ s, w }: Draft, account: string, obstacle: Obstacle): void {
  s.obstacles[account] = { ...obstacle, until: w.now + SET_ASIDE_MS };
  s.prefer = null;
}

/** Spaces and caps the tries after a launch that crashed or never got going. */
export function launchFailed(d: Draft, launch: Launch, why: string, detail: string | null = null): void {
  const { s, w } = d;
  if ((launch.answered || !s.due) && w.now - launch.startedAt > HEALTHY_MS) s.failedLaunches = 0;
  const failures = ++s.failedLaunches;
  s.failedOn = [...s.failedOn, launch.account].slice(-failures);
  s.prefer = launch.account;
  // A fresh start that fails too shows that the conversation was not at fault.
  s.fresh = null;
  if (!launch.answered && failuresOn(s, launch.account) > 1)
    setAside(d, launch.account, { kind: 'dialog', reason: 'its last launch failed' });
  if (!launch.answered) d.effects.push({ type: 'scout' });
  if (s.halt) return;
  if (failures < MOST_FAILED_LAUNCHES) {
    const until = w.now + backoff(failures - 2, SECOND, MINUTE);
    s.pause = failures === 1 ? null : { until, why, ...(!launch.answered && { account: launch.account }) };
    return;
  }
  const slow = failures - MOST_FAILED_LAUNCHES;
  const retryAt = !launch.answered && slow < SLOW_RETRIES ? w.now + backoff(slow, MINUTE, 60 * MINUTE) : null;
  needUser(d, 'crashes', `${why}, ${failures} times in a row. \`aiq long attach\` tries again.`, { detail, retryAt });
}

export function exited(
  d: Draft,
  launch: Launch,
  { status, signalled, lastLines, sight }: Extract<LaunchEvent, { type: 'exited' }>,
): void {
  const { s } = d;
  if (launch.ending) return;
  const unstarted = !launch.answered && launch.sending !== null;
  const declined = !launch.answered && status !== null && sight.attached && (launch.dialog ?? sight.dialog) !== null;
  // Nothing is heard after a real quit, and its exit may be seen much later if the daemon was down.
  const quit = launch.quitAt >= launch.heardAt && !signalled;
  if (quit || declined || (status === 0 && (!unstarted || sight.attached))) {
    // What the user leaves running when they quit is theirs, as it would be without aiq.
    s.outcome ??= 'quit';
    launch.ending = { why: 'the user quit the agent', graceUntil: d.w.now, commands: [] };
    gone(d, launch, { ended: [], left: [] });
    return;
  }
  if (sight.peek === 'idle' && !launch.sending) interrupted(d, launch);
  if (isBusy(launch)) cutShort(d, launch, 'crash');
  else if (launch.turnEndedAt !== null) judgeTurn(d, launch);

  const why = status === null ? 'The agent was killed' : `The agent exited with status ${status}`;
  if (launch.resumed && !launch.answered && launch.conversation === null && status !== null) {
    // With no prompt to carry the note, a fresh start would leave the user an agent that knows nothing.
    const from = s.due || s.handoff?.account === launch.account ? undefined : s.handoff?.account;
    if (from) s.tiedTo = from;
    else s.fresh = 'the vendor refused to resume the conversation';
    s.prefer = from ?? launch.account;
  } else {
    launchFailed(d, launch, why, lastLines);
  }
  clearAway(d, launch, why.replace('The', 'the'), d.w.policy.commandGraceMs);
}

export function gone(d: Draft, launch: Launch, { ended, left }: { ended: string[]; left: string[] }): void {
  const { s } = d;
  const { token, account } = launch;
  // What happened while the launch was held back still counts: a prompt that the user typed, or a last note.
  if (!s.outcome && launch.unanswered !== null) owe(d, 'quota', launch.unanswered);
  else if (!s.outcome && s.due?.kind === 'continue' && s.due.cause !== 'check') heedNote(d, launch);

  const spentPct = Object.fromEntries(Object.entries(launch.meters).map(([key, meter]) => [key, meter.spentPct]));
  record(d, {
    type: 'launch-ended',
    token,
    account,
    why: launch.ending?.why ?? 'it did not start',
    ended,
    left,
    spentPct,
  });
  if (launch.answered) s.handoff = { token, account, note: noteAge(d, launch) };
  if (launch.answered) d.effects.push({ type: 'archive', token });
  if (launch.answered && !s.outcome) saveTree(d, `left ${account}`);
  s.leftovers = { ended: [...s.leftovers.ended, ...ended], left: [...new Set([...s.leftovers.left, ...left])] };
  s.unread[account] = launch.requests;
  s.launch = null;
  s.drain = false;
}
