/** Notices a launch that does not get going, or that stands still. */
import { canWork } from '../standing.ts';
import { backoff, MINUTE, SECOND } from '../time.ts';
import { type Draft, reached } from './draft.ts';
import { end, launchFailed, setAside } from './ending.ts';
import { interrupted } from './hear.ts';
import { planOf, standingsOf } from './options.ts';
import type { Sight } from './protocol.ts';
import { failuresOn, isBusy, type Launch } from './state.ts';
import { isOnlyAsked, owe } from './turns.ts';

/** A CLI submits its prompt about a second after it starts. */
const SUBMIT_MS = 10 * SECOND;
/** Well within the half minute in which a dialog must be reported. */
const SILENT_LOOK_MS = 10 * SECOND;

export function looked(d: Draft, launch: Launch, { dialog, peek, commands, attached }: Sight): void {
  // A signal since the look was asked for is newer than what it saw.
  if (launch.heardAt > launch.lookedAt) return;
  launch.seen = { at: d.w.now, commands, attached };
  if (commands > 0) launch.commandSeenAt = d.w.now;
  const waits = peek === 'waiting' || (dialog !== null && peek !== 'busy');
  const fromHook = launch.dialog?.kind === 'permission' || launch.dialog?.kind === 'question' ? launch.dialog : null;
  launch.dialog = waits ? (fromHook ?? dialog ?? { kind: 'other', about: 'an answer to a dialog' }) : null;
  // The time in which a prompt must be submitted starts again once a dialog is out of its way.
  if (launch.dialog && launch.sending?.via === 'launch') launch.sending.since = d.w.now;
  if (peek === 'idle' && !launch.dialog && launch.sending?.submitted !== false) interrupted(d, launch);
}

/** How long after the last sign of life or the last look to look again. Null while nothing could come of it. */
function lookInterval({ s, w }: Draft, launch: Launch): number | null {
  const quiet = w.now - launch.heardAt;
  if (launch.dialog) return quiet < MINUTE ? SECOND : 5 * SECOND;
  if (launch.sending?.submitted === false) return SECOND;
  if (isBusy(launch)) return SILENT_LOOK_MS;
  // A CLI can open a dialog a moment after it starts or ends a turn.
  if (launch.lookedAt - launch.heardAt < 4 * SECOND) return launch.lookedAt > launch.heardAt ? 2 * SECOND : SECOND / 2;
  if (launch.seen?.commands) return SILENT_LOOK_MS;
  return launch.low && !s.halt && !s.due ? MINUTE : null;
}

/** A successor at a start-up dialog gives way to one that can start, and the first launch waits for the user. */
function leaveDialog(d: Draft, launch: Launch): void {
  const { s, w } = d;
  const { dialog } = launch;
  if (!dialog || !s.due) return;
  if (dialog.kind === 'limit') {
    s.pause = {
      until: w.now + backoff(s.failedTurns++, 2 * SECOND, 10 * MINUTE),
      why: 'The vendor still shows its limit',
      account: launch.account,
    };
    if (s.failedTurns > 1) setAside(d, launch.account, { kind: 'dialog', reason: 'it still shows its limit' });
    end(d, launch, 'the vendor still shows its limit');
  } else if (dialog.kind === 'account-switch' && launch.resumed && !launch.seen?.attached) {
    s.fresh = 'the vendor wants consent to resume on another account, which only the user can give';
    s.prefer = launch.account;
    end(d, launch, s.fresh);
  } else if (!launch.first && !launch.seen?.attached) {
    const others = standingsOf(d).filter(({ account }) => account.id !== launch.account);
    for (const { until } of others) if (until !== null) reached(d, until);
    const plan = planOf(d, others, { provider: null });
    if (plan.kind !== 'go' || !canWork(plan.to)) return;
    setAside(d, launch.account, { kind: 'dialog', reason: `it waits for ${dialog.about}` });
    end(d, launch, `it waited for ${dialog.about}`);
  }
}

/** The prompt did not arrive, so it goes in a new launch, where it is an argument. */
export function wakeFailed(d: Draft, launch: Launch): void {
  if (launch.sending?.via !== 'wake' || launch.sending.submitted) return;
  launch.sending = null;
  launch.carrying = [];
  d.s.inDoubt = isOnlyAsked(launch);
  launch.ask = null;
  if (d.s.inbox.length > 0) owe(d, 'message');
  if (!d.s.due) return;
  d.s.prefer = launch.account;
  end(d, launch, 'it could not be woken');
}

export function watch(d: Draft, launch: Launch): void {
  const { s, w } = d;
  const { sending } = launch;
  if (launch.pid === null) return;
  if (sending?.submitted === false) {
    if (sending.via === 'wake') {
      if (reached(d, sending.since + (w.traits[launch.provider]?.wakeMs ?? SUBMIT_MS))) wakeFailed(d, launch);
    } else if (launch.dialog) {
      leaveDialog(d, launch);
    } else if (reached(d, sending.since + SUBMIT_MS * (1 + failuresOn(s, launch.account)))) {
      launchFailed(d, launch, 'The agent did not take its prompt');
      if (launch.resumed && failuresOn(s, launch.account) % 3 === 0)
        s.fresh = 'resumed launches did not take their prompt';
      end(d, launch, 'it did not take its prompt');
    }
  }
  if (launch.ending) return;

  if (launch.dialog && !s.wait) {
    s.stall = `The agent is waiting for ${launch.dialog.about}. \`aiq long attach\` opens it.`;
  } else if (isBusy(launch) && reached(d, Math.max(launch.heardAt, launch.commandSeenAt) + w.policy.silenceMs)) {
    // Only a look since the last signal can say that no command runs.
    const confirmed = launch.seen !== null && launch.seen.at > launch.heardAt && launch.seen.commands === 0;
    if (confirmed)
      s.stall = 'The agent has been silent for a long time with no command running. `aiq long attach` opens it.';
  }

  const interval = lookInterval(d, launch);
  if (interval !== null && reached(d, Math.max(launch.lookedAt, launch.heardAt) + interval)) {
    launch.lookedAt = w.now;
    d.effects.push({ type: 'look', token: launch.token });
  }
}
