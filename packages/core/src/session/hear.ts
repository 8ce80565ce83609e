/** What each signal of a running CLI changes. */

import { addCall } from '../job/progress.ts';
import { isFromAiq } from '../messages.ts';
import { factsIn } from '../note.ts';
import type { SignalOf } from '../signal.ts';
import { MINUTE } from '../time.ts';
import { hearAsk } from './asks.ts';
import type { Draft } from './draft.ts';
import { notifyUser, record } from './draft.ts';
import { expectHooks } from './guard.ts';
import { reopen } from './judge.ts';
import type { Launch } from './launch.ts';
import { awaitsLaunchPrompt, isBusy, isInTurn, lastFailure, turnIs, wrapUpOf } from './launch.ts';
import { goOnMail, inboxMail, noteRequestMail, wrapUpIn } from './mailbox.ts';
import type { Heard } from './protocol.ts';
import { closeAsks } from './records/asks.ts';
import { markAnswered, markHeard, markHooked, markQuit, setConversation } from './records/cli.ts';
import { confirmStart, forgetLeftovers, keepConversation, markCleared } from './records/continuity.ts';
import { forgetFailedTurns, setPause } from './records/failures.ts';
import { markJobMailClaimed, sendRules } from './records/job.ts';
import { setPaused } from './records/lifecycle.ts';
import { dropNoteRequest, markDelivered, setGoOn } from './records/mail.ts';
import { followModel, queueAtGate } from './records/meter.ts';
import { setDialog } from './records/pane.ts';
import { setPendingPrompt } from './records/prompts.ts';
import { endQuotaWait } from './records/quota-wait.ts';
import { clearObstacle, preferAccount, tieTo } from './records/route.ts';
import { followIntent } from './records/settings.ts';
import { endJudging, setInDoubt } from './records/verdict.ts';
import { addUnanswered, forgetUnanswered, markPrompted, setCarried } from './records/words.ts';
import {
  endSubagent,
  endTools,
  setSubagents,
  setSubagentsCut,
  setTurn,
  setWakeUps,
  startTool,
} from './records/work.ts';
import { failTurn, interruptTurn, leaveTurn, settleInbox } from './turns.ts';

function enterTurn({ session }: Draft, launch: Launch): void {
  if (launch.ending) return;
  // Whatever starts a turn, be it the vendor's own continue, takes the place of aiq's pending prompt.
  const standsForPrompt = turnIs(launch, 'prompting') || session.prompts.pending;
  if (!isInTurn(launch)) setTurn(launch.work, { kind: standsForPrompt ? 'submitted' : 'working' });
  setSubagentsCut(launch.work, false);
  endJudging(session.verdict);
  setInDoubt(session.verdict, false);
}

/** A CLI that pursues a goal starts another turn at once, with no prompt. The end of a wrap-up is judged all the same. */
const hasWrappedUp = (launch: Launch): boolean =>
  turnIs(launch, 'ended') && !isBusy(launch) && typeof wrapUpOf(launch)?.deliveredAt === 'number';

function hearFirstAnswer(draft: Draft, launch: Launch): void {
  const { continuity, route } = draft.session;
  markAnswered(launch.cli);
  confirmStart(continuity);
  tieTo(route, null);
  clearObstacle(route, launch.account);
  preferAccount(route, null);
  draft.effects.push({ type: 'scout' });
  const from = continuity.handoff?.account;
  if (from && from !== launch.account)
    notifyUser(draft, 'moved', `The session moved from ${from} to ${launch.account}.`);
}

function hearAnswer(draft: Draft, launch: Launch): void {
  const { session } = draft;
  // A transcript can report an old answer after the failure that followed it.
  if (lastFailure(launch) !== null || turnIs(launch, 'prompting')) return;
  if (!launch.cli.answered) hearFirstAnswer(draft, launch);
  forgetUnanswered(launch.words);
  keepConversation(session.continuity, launch.cli.conversation);
  forgetFailedTurns(session.failures);
  if (launch.ending) return;
  if (turnIs(launch, 'submitted')) {
    setTurn(launch.work, { kind: 'working' });
    setPendingPrompt(session.prompts, null);
    setPause(session.failures, null);
    endQuotaWait(session);
    preferAccount(session.route, null);
    forgetLeftovers(session.continuity);
  }
  settleInbox(draft, launch);
}

/** A scheduled prompt fires the same hook as a person's. Some are reworded on the way. */
const isScheduled = ({ world }: Draft, { work }: Launch, text: string, at: number): boolean =>
  work.wakeUps.some(
    (wakeUp) =>
      text.startsWith(wakeUp.prompt.slice(0, 200)) ||
      (wakeUp.reworded && !world.userPresent && Math.abs(wakeUp.at - at) <= 2 * MINUTE),
  );

function hearPrompt(draft: Draft, launch: Launch, { text, by }: SignalOf<'prompt'>, at: number): void {
  const { words, mail } = launch;
  const fromAiq = awaitsLaunchPrompt(launch) || isFromAiq(text);
  if (fromAiq) setCarried(words, [...words.carrying, ...words.overtaken], []);
  else if (turnIs(launch, 'prompting')) setCarried(words, [], words.carrying);
  if (by === 'user' && !fromAiq && !isScheduled(draft, launch, text, at)) {
    reopen(draft);
    setPaused(draft.session, false);
    draft.effects.push({ type: 'remember', text });
    addUnanswered(words, text);
    markPrompted(words, at);
    if (mail.noteRequest?.deliveredAt && !isInTurn(launch)) dropNoteRequest(mail);
  }
  setDialog(launch.pane, null);
  enterTurn(draft, launch);
}

function hearDelivery(draft: Draft, { account, words, mail, work }: Launch, name: string, at: number): void {
  const message = draft.session.prompts.inbox.find(({ id }) => inboxMail(id) === name);
  if (message) {
    setCarried(words, [...words.carrying, message.id]);
    markPrompted(words, at);
  }
  if (draft.session.job) markJobMailClaimed(draft.session.job, name);
  if (mail.goOnId !== null && goOnMail(mail.goOnId) === name) setGoOn(mail, null);
  // A hook may have claimed a wrap-up just before aiq took it back, and the agent will act on it all the same.
  const request = wrapUpIn(name, at) ?? mail.noteRequest;
  if (request && noteRequestMail(request, 'sub') === name) setSubagentsCut(work, true);
  if (request && noteRequestMail(request, 'main') === name) {
    markDelivered(mail, request, at);
    record(draft, { type: 'asked', kind: request.kind, account });
  }
}

function hearConversation(draft: Draft, launch: Launch, signal: SignalOf<'conversation'>): void {
  const { continuity } = draft.session;
  const { cli, provider } = launch;
  const { id, transcript } = signal;
  if (cli.conversation?.id === id) return;
  const switched = cli.conversation !== null;
  const tokens = continuity.conversation?.id === id ? continuity.conversation.tokens : null;
  setConversation(cli, { provider, id, transcript, tokens });
  setDialog(launch.pane, null);
  record(draft, { type: 'conversation', provider, transcript });
  if (switched) sendRules(draft);
  if (switched && !signal.fork) {
    markCleared(continuity, draft.world.now);
    draft.effects.push({ type: 'forget', conversation: { provider, id, transcript, tokens } });
  }
  if (switched || launch.resumed) keepConversation(continuity, cli.conversation);
}

export function hear(draft: Draft, launch: Launch, heard: Heard): void {
  const { at, signal } = heard;
  const { settings, continuity, job } = draft.session;
  const { cli, work } = launch;
  if (signal.type === 'reading') return;
  if (!['intent', 'context', 'model'].includes(signal.type)) markHeard(cli, at);
  if (['request', 'tool-start', 'turn-end'].includes(signal.type)) markHooked(cli, at);
  switch (signal.type) {
    case 'conversation':
      hearConversation(draft, launch, signal);
      break;
    case 'prompt':
      hearPrompt(draft, launch, signal, at);
      break;
    case 'request':
      // An ending launch's requests are held back for good.
      if (launch.ending) break;
      queueAtGate(launch.meter, signal.agent, at);
      closeAsks(launch, ({ agent, hidden }) => agent === signal.agent && !hidden);
      if (signal.agent !== null || signal.startsNoTurn || hasWrappedUp(launch)) break;
      setDialog(launch.pane, null);
      enterTurn(draft, launch);
      break;
    case 'answered':
      hearAnswer(draft, launch);
      break;
    case 'recorded':
      expectHooks(draft, launch, signal.id, at);
      break;
    case 'model':
      if (signal.agent === null && signal.name !== launch.meter.models[0]?.name)
        record(draft, { type: 'model', account: launch.account, model: signal.name });
      followModel(draft.session.usage, launch, signal);
      break;
    case 'delivered':
      hearDelivery(draft, launch, signal.mail, at);
      break;
    case 'tool-start':
      startTool(work, signal, at);
      // The user's own Stop hook has sent the agent back, with a request that passed no gate.
      if (signal.agent === null && work.turn.kind === 'ended' && !hasWrappedUp(launch) && at > work.turn.at)
        enterTurn(draft, launch);
      break;
    case 'scheduled':
      setWakeUps(work, [...work.wakeUps, { prompt: signal.prompt, at: signal.at }]);
      break;
    case 'called':
      if (job) addCall(job.progress, { key: signal.key, words: signal.words });
      break;
    case 'confined':
      if (settings.intent.permission === 'sandbox')
        record(draft, { type: 'declined', kind: 'permission', about: signal.about, detail: signal.remedy });
      break;
    case 'tool-end':
      endTools(work, signal.agent, signal.id);
      break;
    case 'subagent-start':
      setSubagents(work, [...new Set([...work.subagents, signal.agent])]);
      break;
    case 'subagent-end':
      // One that wraps up while its parent is at work has reported to it.
      if (signal.refused || isInTurn(launch)) setSubagentsCut(work, signal.refused ?? false);
      endSubagent(work, signal.agent, at);
      closeAsks(launch, ({ agent }) => agent === signal.agent);
      break;
    case 'turn-end':
      if (!isInTurn(launch) && !turnIs(launch, 'ended')) break;
      setWakeUps(work, signal.wakeUps ?? []);
      hearAnswer(draft, launch);
      leaveTurn(launch);
      setTurn(work, { kind: 'ended', at, says: factsIn(signal.lastWords ?? '', at) });
      setSubagents(work, signal.subagents ?? work.subagents);
      break;
    case 'turn-failed':
      failTurn(draft, launch, signal);
      break;
    case 'interrupted':
      interruptTurn(draft, launch);
      break;
    case 'ask':
      hearAsk(draft, launch, signal, heard);
      break;
    case 'quit':
      markQuit(cli, at);
      break;
    case 'intent':
      followIntent(settings, launch.provider, signal.change);
      break;
    case 'context':
      if (!cli.conversation) break;
      setConversation(cli, { ...cli.conversation, tokens: signal.tokens });
      if (continuity.conversation?.id === cli.conversation.id)
        keepConversation(continuity, { ...continuity.conversation, tokens: signal.tokens });
      break;
  }
}
