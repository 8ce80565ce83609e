/**
 * The session machine. An event changes facts; `decide` then looks at all facts afresh, so what happens next never
 * depends on which event came last.
 */
import { announce } from './announce.ts';
import { followClock } from './clock.ts';
import { type Draft, reached, record, reopen, saveTree, shun } from './draft.ts';
import { end, exited, gone, launchFailed, setAside } from './ending.ts';
import { hear } from './hear.ts';
import { keepHeld } from './hold.ts';
import { fingerprinted, place, resume } from './place.ts';
import type { Effect, LaunchEvent, SessionEvent, World } from './protocol.ts';
import { isAtWork, isBusy, isHeldBack, type Launch, type Session } from './state.ts';
import { IN_DOUBT, statusOf } from './status.ts';
import { supervise, wrapUpTime } from './supervise.ts';
import { judgeCheck, judgeTurn, owe } from './turns.ts';
import { looked, wakeFailed, watch } from './watch.ts';

function applyToLaunch(d: Draft, launch: Launch, event: LaunchEvent): void {
  switch (event.type) {
    case 'started':
      if (launch.pid === null && launch.sending) launch.sending.since = d.w.now;
      launch.pid = event.pid;
      break;
    case 'not-started':
      if (event.obstacle) setAside(d, launch.account, event.obstacle);
      else launchFailed(d, launch, 'The agent could not be started', event.reason);
      gone(d, launch, { ended: [], left: [] });
      break;
    case 'heard':
      d.gated += event.stillGated ?? 0;
      for (const heard of event.signals) hear(d, launch, heard);
      break;
    case 'looked':
      looked(d, launch, event.sight);
      break;
    case 'wake-failed':
      wakeFailed(d, launch);
      break;
    case 'exited':
      exited(d, launch, event);
      break;
    case 'awaiting-commands':
      if (launch.ending) launch.ending.commands = event.commands;
      break;
    case 'gone':
      gone(d, launch, event);
      break;
  }
}

function drain(d: Draft): void {
  const { s } = d;
  const { launch } = s;
  if (launch?.ending) {
    end(d, launch, launch.ending.why, 0);
    return;
  }
  if (s.due) reopen(d);
  s.drain = launch !== null;
  shun(d, s.account);
}

function apply(d: Draft, event: SessionEvent): void {
  const { s } = d;
  if ('token' in event) {
    if (s.launch?.token === event.token) applyToLaunch(d, s.launch, event);
    return;
  }
  switch (event.type) {
    case 'created':
      saveTree(d, 'start');
      break;
    case 'checked':
      if (s.checking === event.id) judgeCheck(d, event.result, event.tree);
      break;
    case 'fingerprinted':
      fingerprinted(d, event.tree);
      break;
    case 'drain':
      drain(d);
      break;
    case 'stop':
      s.outcome = 'stopped';
      break;
    case 'say':
      reopen(d);
      s.inbox.push({ id: ++s.serial, text: event.text });
      if (s.launch) s.launch.promptedAt = d.w.now;
      record(d, { type: 'message', text: event.text });
      break;
    case 'attach':
      if (s.halt?.kind === 'needs-you' && s.halt.cause === 'crashes') reopen(d);
      else if (s.halt && !s.due && !s.launch) place(d);
      break;
    case 'tick':
      break;
  }
}

/** Past the stop time nothing works, and from the wrap-up before it nothing new starts. */
function keepStopTime(d: Draft): void {
  const { s } = d;
  if (s.stopAt === null) return;
  const busy = s.launch !== null && isBusy(s.launch);
  if (busy ? reached(d, s.stopAt) : s.due && reached(d, wrapUpTime(s, s.stopAt))) s.outcome ??= 'stop-time';
}

function close(d: Draft, outcome: NonNullable<Session['outcome']>): void {
  const { s, w } = d;
  s.checking = null;
  if (s.launch) {
    end(
      d,
      s.launch,
      outcome === 'stopped' ? 'the user stopped the session' : 'the stop time came',
      outcome === 'stopped' ? 0 : undefined,
    );
    return;
  }
  s.endedAt = w.now;
  record(d, { type: 'ended', outcome });
  saveTree(d, 'end');
  d.effects.push({ type: 'close' });
}

function decide(d: Draft): void {
  const { s } = d;
  const running = s.launch?.ending ? null : s.launch;
  if (running?.turnEndedAt && !isBusy(running) && !s.outcome && reached(d, running.turnEndedAt)) judgeTurn(d, running);
  if (s.halt?.kind === 'needs-you' && s.halt.retryAt !== null && reached(d, s.halt.retryAt)) s.halt = null;

  const standsStill = !running || (!isBusy(running) && !running.sending && running.turnEndedAt === null);
  if (standsStill && s.inbox.length > 0 && !s.due && !s.halt) {
    owe(d, 'message');
    if (!s.drain) s.prefer = s.account;
  }
  keepStopTime(d);
  if (s.outcome) {
    close(d, s.outcome);
    return;
  }
  if (running && standsStill && s.due && !s.halt) resume(d, running, s.due);
  if (!s.launch && !s.halt && s.checking === null) place(d);
  if (running?.held && !running.ending) keepHeld(d, running);
  if (s.launch && !isHeldBack(s.launch)) supervise(d, s.launch);
  if (s.launch && !isHeldBack(s.launch)) watch(d, s.launch);
}

/** A deep copy of plain data, several times faster than a trip through JSON. */
function copy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copy) as T;
  const fields = { ...value };
  for (const key in fields) if (typeof fields[key] === 'object') fields[key] = copy(fields[key]);
  return fields;
}

export function step(session: Session, event: SessionEvent, world: World): { session: Session; effects: Effect[] } {
  if (session.endedAt !== null) return { session, effects: [] };
  const s: Session = { ...copy(session), wakeAt: null, wait: null, stall: null, outlook: null };
  const d: Draft = { s, w: world, effects: [], gated: 0 };
  if (s.launch && s.busySince !== null) s.launch.workedMs += Math.max(0, world.now - s.busySince);
  if (s.launch) followClock(s.launch, world.now);
  apply(d, event);
  decide(d);
  s.busySince = s.launch && isAtWork(s.launch) ? world.now : null;

  const before = statusOf(session, world.now);
  const after = statusOf(s, world.now);
  if (event.type === 'created' || after.state !== before.state || s.account !== session.account) {
    record(d, { type: 'state', state: after.state, reason: after.reason, account: s.account });
  }
  if (!s.launch && s.wait && s.wait.kind !== 'pause' && (session.launch || !session.wait))
    d.effects.push({ type: 'show' });
  if (s.inDoubt && !session.inDoubt && !s.due)
    d.effects.push({ type: 'notify', event: 'needs-you', account: s.account, message: IN_DOUBT });
  announce(d, after);
  return { session: s, effects: d.effects };
}
