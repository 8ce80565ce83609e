/** Keeps a running launch within its account's quota and the session's bounds. */

import type { Headroom } from '../headroom.ts';
import { headrooms, ownShare, windowsFor } from '../headroom.ts';
import type { WrapUpCause } from '../messages.ts';
import { KEEP_CONVERSATION_MS } from '../planner.ts';
import { takeReadings } from '../spending/tally.ts';
import type { Standing } from '../standing.ts';
import { SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { endLaunch } from './ending.ts';
import { lowTime } from './forecast.ts';
import { guardRequests } from './guard.ts';
import { reviewHold, shouldHold } from './hold.ts';
import type { Launch, PaneFacts } from './launch.ts';
import { awaitsAnswer, isBusy, isHeldBack, isIdle, isInTurn, wrapUpOf } from './launch.ts';
import { accountOf, idleStandings, needOf, standingsOf, successorOf, watchObstacles } from './options.ts';
import { dropNoteRequest, requestNote } from './records/mail.ts';
import { setGuarded, setLow } from './records/meter.ts';
import { setAlarm, setOutlook, watchDeadline } from './records/outlook.ts';
import { avoidAccount, preferAccount } from './records/route.ts';
import { setTurn } from './records/work.ts';
import { wrapUpTime } from './stop-time.ts';
import { watchProgress } from './stuck.ts';
import { cutShort } from './turns.ts';

/** Subagents that are silent this long on a spent account have been refused by it. */
const SUBAGENT_SILENCE_MS = 10 * SECOND;

/** What a look has found just now, with no signal since. */
const freshSight = ({ world }: Draft, { pane: { seen }, cli }: Launch): PaneFacts['seen'] =>
  seen && seen.at > cli.heardAt && world.now - seen.at < SECOND ? seen : null;

function updateLow(draft: Draft, { meter }: Launch, rooms: Headroom[]): void {
  const low = rooms.some(({ room, lowAt }) => room <= (meter.low ? 2 * lowAt : lowAt));
  if (low && !meter.low) draft.effects.push({ type: 'scout' });
  setLow(meter, low);
  if (low) for (const { window } of rooms) setAlarm(draft, window.resetsAt);
}

function updateNoteRequest(draft: Draft, launch: Launch, wanted: WrapUpCause | 'checkpoint' | null): void {
  const wrapUp = wrapUpOf(launch);
  // A wrap-up that the agent has read cannot be taken back.
  if (wrapUp && wrapUp.deliveredAt !== null) return;
  if (wanted === null) dropNoteRequest(launch.mail);
  else if (wanted !== (wrapUp?.cause ?? launch.mail.noteRequest?.kind)) requestNote(draft, launch.mail, wanted);
}

/** Ends an agent that was told to wrap up and goes on regardless. A command that it is in the middle of may finish. */
function enforceWrapUp(draft: Draft, launch: Launch): void {
  const { policy, now } = draft.world;
  const wrapUp = wrapUpOf(launch);
  if (!wrapUp) return;
  const drains = wrapUp.cause === 'drain';
  const since = wrapUp.deliveredAt ?? (drains ? wrapUp.postedAt : null);
  if (since === null || watchDeadline(draft, since + policy.wrapUpMs) === 'ahead') return;
  // The user's Esc may fire no hook, so only a request or a look shows that the agent is still at it.
  if (launch.meter.atGate.length === 0 && !freshSight(draft, launch)) return;
  const longCall = Object.values(launch.work.tools).some((tool) => now - tool.since > SUBAGENT_SILENCE_MS);
  if (longCall && !launch.pane.dialog && !drains) return;
  cutShort(draft, launch, drains ? 'drain' : 'quota');
  avoidAccount(draft.session.route, launch.account);
  endLaunch(draft, launch, 'it did not finish its wrap-up in time');
}

function superviseWork(draft: Draft, launch: Launch, standings: Standing[], rooms: Headroom[]): void {
  const { session, world } = draft;
  const own = standings.find(({ account }) => account.id === launch.account);
  const next = successorOf(draft, standings, launch.account);
  setOutlook(draft, { forecast: { lowAt: lowTime(launch, rooms, world.now), next: next?.account.id ?? null } });
  const { stopAt } = session.settings;
  if (stopAt !== null && watchDeadline(draft, wrapUpTime(session, stopAt)) === 'passed')
    updateNoteRequest(draft, launch, 'stop-time');
  else if (session.route.draining || !own || own.verdict === 'barred') updateNoteRequest(draft, launch, 'drain');
  else if (!launch.meter.low || session.verdict.halt) updateNoteRequest(draft, launch, null);
  else updateNoteRequest(draft, launch, next ? 'quota' : 'checkpoint');
  enforceWrapUp(draft, launch);

  const onlySubagents = isBusy(launch) && !isInTurn(launch);
  if (!onlySubagents || own?.verdict !== 'spent' || launch.pane.seen?.commands) return;
  if (watchDeadline(draft, launch.cli.heardAt + SUBAGENT_SILENCE_MS) === 'passed') cutShort(draft, launch, 'quota');
}

/** An idle agent moves within its provider, so that the next prompt finds quota. */
function superviseIdle(draft: Draft, launch: Launch, standings: Standing[]): void {
  const { prompts, verdict, route, continuity } = draft.session;
  if (launch.mail.noteRequest?.deliveredAt === null) dropNoteRequest(launch.mail);
  if (prompts.pending || verdict.checkId !== null || !isIdle(launch)) return;
  const next = successorOf(draft, idleStandings(draft, standings, launch.provider), launch.account);
  if (route.draining) {
    preferAccount(route, next?.account.id ?? launch.account);
    endLaunch(draft, launch, 'the user drained it');
    return;
  }
  const seen = freshSight(draft, launch);
  const awaits = verdict.judging || launch.work.wakeUps.length > 0;
  const untouched = !awaits && seen && !seen.attached && seen.commands === 0 && !launch.pane.dialog;
  if (!launch.meter.low || !next || !untouched || verdict.halt || !continuity.conversation) return;
  preferAccount(route, next.account.id);
  endLaunch(draft, launch, 'it ran low while idle');
}

export function superviseLaunch(draft: Draft, launch: Launch): void {
  const { session, world } = draft;
  const account = accountOf(draft, launch.account);
  const agents = 1 + launch.work.subagents.length;
  if (account) {
    const points = takeReadings(session.usage.burn, launch.meter, windowsFor(account, needOf(draft)), agents);
    watchProgress(draft, points * ownShare(account, 'session'));
  }
  const rooms = account ? headrooms(account, needOf(draft), world.policy, world.now) : [];
  watchObstacles(draft);
  updateLow(draft, launch, rooms);

  const standings = standingsOf(draft);
  for (const { until } of launch.meter.low ? standings : [])
    if (until !== null && watchDeadline(draft, until - KEEP_CONVERSATION_MS) === 'passed') setAlarm(draft, until);
  const atWork = isBusy(launch) || awaitsAnswer(launch);
  if (atWork) superviseWork(draft, launch, standings, rooms);
  if (launch.ending) return;
  if (account && shouldHold(draft, launch, account, rooms, standings)) {
    setTurn(launch.work, { kind: 'held' });
    setGuarded(launch.meter, true);
    setOutlook(draft, { forecast: null });
    reviewHold(draft, launch);
    if (isHeldBack(launch)) return;
  }
  guardRequests(draft, launch, account);
  if (!atWork && !launch.ending) superviseIdle(draft, launch, standings);
}
