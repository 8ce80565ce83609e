/** Puts an agent to work: in a new launch, or by waking the one that is there. */
import { whyNot } from '../planner.ts';
import { canWork, type Standing } from '../standing.ts';
import { HOUR } from '../time.ts';
import { type Draft, needUser, reached, record } from './draft.ts';
import { end } from './ending.ts';
import { idleStandings, planOf, standingsOf } from './options.ts';
import type { Brief } from './protocol.ts';
import type { Due, Launch, Session } from './state.ts';

/** After a wait this long, a changed tree is more likely a person's new work than a formatter's. */
const LONG_WAIT_MS = 12 * HOUR;

const paused = (standing: Standing, { account, until }: NonNullable<Session['pause']>): Standing =>
  account === undefined || account === standing.account.id ? { ...standing, verdict: 'spent', until } : standing;

/** The account to use now. With none, the session's wait says why. */
export function choose(d: Draft, standings: Standing[]): Standing | undefined {
  const { s, w } = d;
  const pause = s.pause && !reached(d, s.pause.until) ? s.pause : null;
  const plan = planOf(d, pause ? standings.map((standing) => paused(standing, pause)) : standings);
  const goes = plan.kind === 'go' && (!pause || canWork(plan.to));
  if (!goes) for (const { until } of standings) if (until !== null) reached(d, until);
  if (pause && !goes) {
    s.wait = { kind: 'pause', until: pause.until, why: pause.why };
    return undefined;
  }
  if (plan.kind !== 'go') {
    const why = whyNot(standings) || 'there is no account';
    if (!s.waiting) d.effects.push({ type: 'fingerprint' }, { type: 'scout' });
    s.waiting ??= { since: w.now, tree: null, compared: 'no' };
    if (plan.kind === 'none') s.wait = { kind: 'no-account', why };
    else {
      const { first, toKeepConversation } = plan;
      s.wait = { kind: 'quota', account: first.account.id, until: first.until, toKeepConversation, why };
    }
    return undefined;
  }
  if (
    (s.due || s.launch?.held) &&
    s.waiting?.tree &&
    s.waiting.compared !== 'same' &&
    w.now - s.waiting.since > LONG_WAIT_MS
  ) {
    if (s.waiting.compared === 'no') d.effects.push({ type: 'fingerprint' });
    s.waiting.compared = 'asked';
    return undefined;
  }
  s.waiting = null;
  s.pause = null;
  return plan.to;
}

export function fingerprinted(d: Draft, tree: string | null): void {
  const { waiting } = d.s;
  if (waiting?.compared === 'no') waiting.tree = tree;
  if (waiting?.compared !== 'asked') return;
  waiting.compared = 'same';
  const reason =
    'The working tree changed during a wait of over twelve hours. `aiq long say . "go on"` continues anyway.';
  if (tree !== waiting.tree) needUser(d, 'tree-changed', reason);
}

const briefOf = (s: Session, due: Due, fresh: boolean): Brief => ({
  due,
  inbox: s.inbox.map(({ text }) => text),
  leftovers: s.leftovers,
  fresh,
});

/** Why a launch on this provider does not resume the conversation, or null if it does. */
function whyFresh({ s, w }: Draft, provider: string): string | null {
  const { conversation, handoff, due } = s;
  if (conversation?.provider !== provider) return 'the conversation is with another provider';
  if (s.fresh) return s.fresh;
  const cold = due?.kind === 'continue' && due.cause !== 'crash' && due.cause !== 'error';
  const large = (conversation.tokens ?? 0) > w.policy.freshAboveTokens;
  if (!cold || !large || handoff?.note !== 'current') return null;
  return `resuming ${conversation.tokens} tokens of context would cost more than the agent's note`;
}

function whyResumed({ s, w }: Draft): string {
  if ((s.conversation?.tokens ?? 0) <= w.policy.freshAboveTokens) return 'the context is small enough to resume';
  return s.handoff?.note === 'current'
    ? 'the context is large, but still cached'
    : 'the context is large, but the agent left no current note';
}

function start(d: Draft, { account }: Standing, standings: Standing[]): void {
  const { s, w } = d;
  const token = `${s.id}-${++s.launches}`;
  const fresh = s.conversation ? whyFresh(d, account.provider) : null;
  const conversation = fresh === null ? (s.conversation?.id ?? null) : null;
  const brief = s.due && briefOf(s, s.due, conversation === null);
  d.effects.push({ type: 'start', token, conversation, brief });
  record(d, {
    type: 'launch',
    token,
    account: account.id,
    from: s.account,
    how: conversation ? 'resume' : fresh ? 'fresh' : 'new',
    choice: conversation ? whyResumed(d) : fresh,
    passedOver: standings.flatMap((other) =>
      other.reason && other.account !== account ? [{ account: other.account.id, reason: other.reason }] : [],
    ),
  });
  s.account = account.id;
  s.shun = null;
  s.drain = false;
  s.launch = {
    token,
    account: account.id,
    provider: account.provider,
    first: s.launches === 1,
    resumed: conversation !== null,
    startedAt: w.now,
    pid: null,
    conversation: null,
    answered: false,
    sending: brief && { via: 'launch', since: w.now, submitted: false },
    working: false,
    turnEndedAt: null,
    failure: null,
    tools: {},
    subagents: [],
    subagentsCut: false,
    promptedAt: 0,
    editedAt: 0,
    heardAt: w.now,
    unanswered: null,
    carrying: brief?.due.kind === 'continue' ? s.inbox.map(({ id }) => id) : [],
    overtaken: [],
    low: false,
    ask: null,
    guarded: false,
    held: false,
    goOn: null,
    requests: s.unread[account.id] ?? [],
    meters: {},
    workedMs: 0,
    dialog: null,
    lookedAt: w.now,
    seen: null,
    commandSeenAt: 0,
    quitAt: 0,
    ending: null,
  };
}

/** The session has no launch. */
export function place(d: Draft): void {
  // With nothing due there is no prompt that could tell another provider what has happened so far.
  const home = d.s.due ? undefined : d.s.conversation?.provider;
  const standings = home === undefined ? standingsOf(d) : idleStandings(d, standingsOf(d), home);
  const to = choose(d, standings);
  if (to) start(d, to, standings);
}

function canWake({ s }: Draft, launch: Launch): boolean {
  // A CLI that met a limit may hold a wake back, hide it behind a menu, or follow it with a continue of its own.
  const refused = launch.failure === 'limit' || launch.failure === 'signed-out';
  return s.due?.kind === 'continue' && !s.fresh && !s.drain && !launch.dialog && !refused;
}

function whyLeft({ s }: Draft, launch: Launch, standings: Standing[]): string {
  const own = standings.find(({ account }) => account.id === launch.account);
  if (launch.failure === 'limit') return 'it hit its limit';
  if (launch.failure === 'signed-out') return 'it was signed out';
  if (s.drain) return 'the user drained it';
  if (own?.verdict === 'barred' && own.reason) return own.reason;
  if (launch.low || s.shun === launch.account) return 'it ran low';
  return s.fresh ?? own?.reason ?? 'the work goes on in a new launch';
}

/** Work is due, and the launch's agent stands still. It keeps its background jobs if it can be woken where it is. */
export function resume(d: Draft, launch: Launch, due: Due): void {
  const { s, w } = d;
  const standings = standingsOf(d);
  const to = choose(d, standings);
  if (!canWake(d, launch) || (to && to.account.id !== launch.account)) {
    // Ending a launch for an error would kill its jobs early, when a pause may be all that it needs.
    if (s.wait?.kind === 'pause' && launch.failure !== 'limit') return;
    end(d, launch, whyLeft(d, launch, standings));
  } else if (to) {
    launch.sending = { via: 'wake', since: w.now, submitted: false };
    launch.carrying = s.inbox.map(({ id }) => id);
    launch.promptedAt = w.now;
    launch.ask = null;
    s.shun = null;
    d.effects.push({ type: 'wake', token: launch.token, id: ++s.serial, brief: briefOf(s, due, false) });
    record(d, { type: 'woken', account: launch.account, cause: due.kind === 'continue' ? due.cause : 'message' });
  }
}
