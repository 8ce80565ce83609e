/** Puts an agent to work: in a new launch, or by waking the one that is there. */

import { whyNot } from '../planner.ts';
import type { Standing } from '../standing.ts';
import { canWork } from '../standing.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { endLaunch } from './ending.ts';
import { sendWake } from './judge.ts';
import type { Launch } from './launch.ts';
import { lastFailure, newLaunch, turnIs } from './launch.ts';
import { idleStandings, planOf, standingsOf, watchObstacles } from './options.ts';
import type { Brief } from './protocol.ts';
import { takeNumber } from './records/counters.ts';
import { setPause } from './records/failures.ts';
import { sendRules } from './records/job.ts';
import { setLaunch } from './records/lifecycle.ts';
import { dropNoteRequest, setGoOn } from './records/mail.ts';
import { setAlarm, setOutlook, watchDeadline } from './records/outlook.ts';
import { beginQuotaWait, compareTree, endQuotaWait } from './records/quota-wait.ts';
import { useAccount } from './records/route.ts';
import { markPrompted, setCarried } from './records/words.ts';
import type { PendingPrompt, Session, Wait } from './state.ts';

/** The account to use now. With none, the session's wait says why. */
export function chooseAccount(draft: Draft, standings: Standing[]): Standing | undefined {
  const { session } = draft;
  const { failures, launch } = session;
  watchObstacles(draft);
  const pause = failures.pause && watchDeadline(draft, failures.pause.until) === 'ahead' ? failures.pause : null;
  const afterPause = (standing: Standing): Standing =>
    pause && (pause.account ?? standing.account.id) === standing.account.id
      ? { ...standing, verdict: 'spent', until: pause.until }
      : standing;
  const plan = planOf(draft, standings.map(afterPause));
  if (plan.kind === 'go' && (!pause || canWork(plan.to))) {
    const hasWork = session.prompts.pending || (launch && turnIs(launch, 'held'));
    if (hasWork && compareTree(draft) === 'pending') return undefined;
    endQuotaWait(session);
    setPause(failures, null);
    return plan.to;
  }
  for (const { until } of standings) setAlarm(draft, until);
  if (pause) {
    setOutlook(draft, { wait: { kind: 'pause', until: pause.until, why: pause.why } });
    return undefined;
  }
  beginQuotaWait(draft);
  const why = whyNot(standings) || 'there is no account';
  if (plan.kind !== 'wait') setOutlook(draft, { wait: { kind: 'no-account', why } });
  else {
    const { first, toKeepConversation } = plan;
    const wait: Wait = { kind: 'quota', account: first.account.id, until: first.until, toKeepConversation, why };
    setOutlook(draft, { wait });
  }
  return undefined;
}

const briefOf = ({ prompts, continuity }: Session, prompt: PendingPrompt, fresh: boolean): Brief => ({
  prompt,
  inbox: prompts.inbox.map(({ text }) => text),
  leftovers: continuity.leftovers,
  fresh,
});

const inboxIds = ({ prompts }: Session): number[] => prompts.inbox.map(({ id }) => id);

export const hasLargeContext = ({ session, world }: Draft): boolean =>
  (session.continuity.conversation?.tokens ?? 0) > world.policy.freshAboveTokens;

/** Why a launch on this provider does not resume the conversation, or null if it does. */
function whyFresh(draft: Draft, provider: string): string | null {
  const { conversation, handoff, freshReason } = draft.session.continuity;
  const { pending } = draft.session.prompts;
  if (conversation?.provider !== provider) return 'the conversation is with another provider';
  if (freshReason) return freshReason;
  const uncached = pending?.kind === 'continue' && pending.cause !== 'crash' && pending.cause !== 'error';
  if (!uncached || !hasLargeContext(draft) || handoff?.note !== 'current') return null;
  return `resuming ${conversation.tokens} tokens of context would cost more than the agent's note`;
}

function whyResumed(draft: Draft): string {
  if (!hasLargeContext(draft)) return 'the context is small enough to resume';
  return draft.session.continuity.handoff?.note === 'current'
    ? 'the context is large, but still cached'
    : 'the context is large, but the agent left no current note';
}

/** Starts the next launch of a session that has none, if an account can take it. */
export function startLaunch(draft: Draft): void {
  const { session, world } = draft;
  const { pending } = session.prompts;
  const earlier = session.continuity.conversation;
  // With no prompt to send, nothing could tell another provider what has happened so far.
  const standings =
    earlier && !pending ? idleStandings(draft, standingsOf(draft), earlier.provider) : standingsOf(draft);
  const account = chooseAccount(draft, standings)?.account;
  if (!account) return;

  const number = takeNumber(draft, 'launches');
  const token = `${session.id}-${number}`;
  const fresh = earlier && whyFresh(draft, account.provider);
  const conversation = earlier && !fresh ? earlier.id : null;
  draft.effects.push({
    type: 'start',
    token,
    conversation,
    brief: pending && briefOf(session, pending, !conversation),
  });
  record(draft, {
    type: 'launch',
    token,
    account: account.id,
    from: session.route.account,
    how: conversation ? 'resume' : fresh ? 'fresh' : 'new',
    choice: conversation ? whyResumed(draft) : fresh,
    passedOver: standings.flatMap((other) =>
      other.reason && other.account !== account ? [{ account: other.account.id, reason: other.reason }] : [],
    ),
  });
  useAccount(session.route, account.id);
  // A resumed conversation knows the rules, unless this job has yet to reach it.
  if (!conversation || pending?.kind !== 'continue') sendRules(draft);
  const start = {
    token,
    account: account.id,
    provider: account.provider,
    first: number === 1,
    resumed: conversation !== null,
    hasPrompt: pending !== null,
    carrying: pending?.kind === 'continue' ? inboxIds(session) : [],
  };
  const launch = newLaunch(start, world.now);
  if (conversation && session.continuity.staleWrapUp) setGoOn(launch.mail, takeNumber(draft, 'serial'), true);
  setLaunch(session, launch);
}

function canWake({ session: { prompts, continuity, route } }: Draft, launch: Launch): boolean {
  // A CLI that met a limit may hold a wake back, hide it behind a menu, or follow it with a continue of its own.
  const refused = lastFailure(launch) === 'limit' || lastFailure(launch) === 'signed-out';
  const needsNewLaunch = continuity.freshReason || route.draining || launch.pane.dialog || refused;
  return prompts.pending?.kind === 'continue' && !needsNewLaunch;
}

function whyLeft({ session: { route, continuity } }: Draft, launch: Launch, standings: Standing[]): string {
  const own = standings.find(({ account }) => account.id === launch.account);
  if (lastFailure(launch) === 'limit') return 'it hit its limit';
  if (lastFailure(launch) === 'signed-out') return 'it was signed out';
  if (route.draining) return 'the user drained it';
  if (own?.verdict === 'barred' && own.reason) return own.reason;
  if (launch.meter.low || route.avoided === launch.account) return 'it ran low';
  return continuity.freshReason ?? own?.reason ?? 'the work goes on in a new launch';
}

/** Gives an idle agent the pending prompt. It keeps its background jobs if it can be woken where it is. */
export function wakeOrReplace(draft: Draft, launch: Launch, prompt: PendingPrompt): void {
  const { session, world } = draft;
  const standings = standingsOf(draft);
  const to = chooseAccount(draft, standings);
  if (!canWake(draft, launch) || (to && to.account.id !== launch.account)) {
    // Ending a launch for an error would kill its jobs early, when a pause may be all that it needs.
    if (session.outlook.wait?.kind === 'pause' && lastFailure(launch) !== 'limit') return;
    endLaunch(draft, launch, whyLeft(draft, launch, standings));
  } else if (to) {
    setCarried(launch.words, inboxIds(session));
    markPrompted(launch.words, world.now);
    dropNoteRequest(launch.mail);
    useAccount(session.route, launch.account);
    sendWake(draft, launch, takeNumber(draft, 'serial'), briefOf(session, prompt, false));
    const cause = prompt.kind === 'continue' ? prompt.cause : 'message';
    record(draft, { type: 'woken', account: launch.account, cause });
  }
}
