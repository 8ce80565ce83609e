/** What each signal of a running CLI changes. */
import { changeIntent } from '../intent.ts';
import { isFromAiq } from '../messages.ts';
import { type Draft, record, reopen } from './draft.ts';
import { askMail, goOnMail, inboxMail, wrapUpIn } from './mail.ts';
import type { Heard } from './protocol.ts';
import { isBusy, type Launch } from './state.ts';
import { joined, leaveTurn, turnFailed } from './turns.ts';

/** More requests than this without a reading would project past the end of any window. */
const KEPT_REQUESTS = 500;

function enterTurn({ s }: Draft, launch: Launch, at: number): void {
  if (launch.ending) return;
  // Whatever starts a turn, be it the vendor's own continue, takes the place of the one that aiq owes.
  if (s.due && !launch.working) launch.sending ??= { via: 'wake', since: at, submitted: true };
  if (launch.sending) launch.sending.submitted = true;
  launch.working = true;
  launch.turnEndedAt = null;
  launch.failure = null;
  launch.subagentsCut = false;
  s.checking = null;
  s.inDoubt = false;
}

/** A CLI that pursues a goal starts another turn at once, with no prompt. The end of a wrap-up is judged all the same. */
const hasWrappedUp = (launch: Launch): boolean =>
  launch.turnEndedAt !== null && !isBusy(launch) && launch.ask?.kind === 'wrap-up' && launch.ask.deliveredAt !== null;

/** The messages that the launch carries are part of its conversation now. */
function settleInbox({ s, effects }: Draft, launch: Launch): void {
  for (const { id, text } of s.inbox) if (launch.carrying.includes(id)) effects.push({ type: 'remember', text });
  s.inbox = s.inbox.filter(({ id }) => !launch.carrying.includes(id));
  launch.carrying = [];
}

function answered(d: Draft, launch: Launch): void {
  const { s } = d;
  // A transcript can report an old answer after the failure that followed it.
  if (launch.failure !== null || launch.sending?.submitted === false) return;
  if (!launch.answered) {
    s.restarted = s.fresh !== null;
    s.fresh = null;
    s.tiedTo = null;
    s.prefer = null;
    d.effects.push({ type: 'scout' });
    const from = s.handoff?.account;
    const message = `The session moved from ${from} to ${launch.account}.`;
    if (from && from !== launch.account)
      d.effects.push({ type: 'notify', event: 'moved', account: launch.account, message });
  }
  launch.answered = true;
  launch.unanswered = null;
  s.conversation = launch.conversation ?? s.conversation;
  s.failedTurns = 0;
  if (launch.ending) return;
  if (launch.sending) {
    s.due = null;
    s.pause = null;
    s.waiting = null;
    s.prefer = null;
    s.leftovers = { ended: [], left: [] };
    launch.sending = null;
  }
  settleInbox(d, launch);
}

function prompted(d: Draft, launch: Launch, text: string, at: number): void {
  reopen(d);
  d.effects.push({ type: 'remember', text });
  launch.unanswered = joined(launch.unanswered, text);
  launch.promptedAt = at;
  if (launch.ask?.deliveredAt && !launch.working) launch.ask = null;
}

function delivered(d: Draft, launch: Launch, mail: string, at: number): void {
  const message = d.s.inbox.find(({ id }) => inboxMail(id) === mail);
  if (message) {
    launch.carrying.push(message.id);
    launch.promptedAt = at;
  }
  if (launch.goOn !== null && goOnMail(launch.goOn) === mail) launch.goOn = null;
  // A hook may have claimed a wrap-up just before aiq took it back, and the agent will act on it all the same.
  launch.ask = wrapUpIn(mail, at) ?? launch.ask;
  if (launch.ask && askMail(launch.ask, 'sub') === mail) launch.subagentsCut = true;
  if (launch.ask && askMail(launch.ask, 'main') === mail) {
    launch.ask.deliveredAt = at;
    record(d, { type: 'asked', kind: launch.ask.kind, account: launch.account });
  }
}

export function hear(d: Draft, launch: Launch, { at, signal }: Heard): void {
  const { s } = d;
  if (signal.type === 'reading') return;
  if (signal.type !== 'intent' && signal.type !== 'context') launch.heardAt = Math.max(launch.heardAt, at);
  switch (signal.type) {
    case 'conversation': {
      if (launch.conversation?.id === signal.id) break;
      const switched = launch.conversation !== null;
      const tokens = s.conversation?.id === signal.id ? s.conversation.tokens : null;
      launch.conversation = { provider: launch.provider, id: signal.id, transcript: signal.transcript, tokens };
      launch.dialog = null;
      if (switched || launch.resumed) s.conversation = launch.conversation;
      break;
    }
    case 'prompt': {
      const ours = (launch.sending?.via === 'launch' && !launch.sending.submitted) || isFromAiq(signal.text);
      if (ours) launch.carrying.push(...launch.overtaken.splice(0));
      else if (launch.sending?.submitted === false) launch.overtaken = launch.carrying.splice(0);
      if (signal.by === 'user' && !ours) prompted(d, launch, signal.text, at);
      launch.dialog = null;
      enterTurn(d, launch, at);
      break;
    }
    case 'request':
      // An ending launch's requests are held back for good.
      if (launch.ending) break;
      launch.requests = [...launch.requests, at].slice(-KEPT_REQUESTS);
      d.gated++;
      if (signal.agent !== null || hasWrappedUp(launch)) break;
      launch.dialog = null;
      enterTurn(d, launch, at);
      break;
    case 'answered':
      answered(d, launch);
      break;
    case 'delivered':
      delivered(d, launch, signal.mail, at);
      break;
    case 'tool-start':
      launch.tools[signal.id] = { agent: signal.agent, since: at };
      if (signal.edits) launch.editedAt = at;
      break;
    case 'tool-end':
      for (const [id, { agent }] of Object.entries(launch.tools)) {
        if (signal.id === null ? agent === signal.agent : id === signal.id) delete launch.tools[id];
      }
      break;
    case 'subagent-start':
      if (!launch.subagents.includes(signal.agent)) launch.subagents.push(signal.agent);
      break;
    case 'subagent-end':
      // One that wraps up while its parent is at work has reported to it.
      if (signal.refused || launch.working) launch.subagentsCut = signal.refused ?? false;
      if (launch.turnEndedAt !== null && launch.subagents.includes(signal.agent))
        launch.turnEndedAt = at + FOLLOW_UP_MS;
      launch.subagents = launch.subagents.filter((agent) => agent !== signal.agent);
      hear(d, launch, { at, signal: { type: 'tool-end', id: null, agent: signal.agent } });
      break;
    case 'turn-end':
      if (!launch.working) break;
      answered(d, launch);
      leaveTurn(launch);
      launch.turnEndedAt = at;
      launch.subagents = signal.subagents ?? launch.subagents;
      break;
    case 'turn-failed':
      turnFailed(d, launch, signal);
      break;
    case 'interrupted':
      interrupted(d, launch);
      break;
    case 'dialog':
      launch.dialog = signal.dialog;
      break;
    case 'quit':
      launch.quitAt = at;
      break;
    case 'intent':
      s.intent = changeIntent(s.intent, launch.provider, signal.change);
      break;
    case 'context':
      if (launch.conversation) launch.conversation.tokens = signal.tokens;
      if (s.conversation && s.conversation.id === launch.conversation?.id) s.conversation.tokens = signal.tokens;
      break;
  }
}

/** A subagent that ends after its parent's turn may start another, in which the parent takes in its result. */
const FOLLOW_UP_MS = 1000;

/** The user stopped the turn, so the agent is idle and owed nothing. */
export function interrupted(d: Draft, launch: Launch): void {
  // A CLI that aiq is ending, or resuming after a cut, also records an interruption.
  if (!launch.working || launch.ending) return;
  // The key also ends a hook that waits at the gate, before it has handed over its mail.
  if (launch.guarded && !launch.sending) launch.carrying = [];
  leaveTurn(launch);
  launch.unanswered = null;
  launch.ask = null;
  d.s.due = null;
  d.s.waiting = null;
  settleInbox(d, launch);
}
