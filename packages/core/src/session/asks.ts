/** Permission prompts and questions in a job. For an absent user aiq says no after a while, and never yes. */

import { answerMessage, awayMessage } from '../messages.ts';
import type { Ask, Dialog, SignalOf } from '../signal.ts';
import { clockWords, SECOND } from '../time.ts';
import type { Draft } from './draft.ts';
import { record } from './draft.ts';
import { endLaunch } from './ending.ts';
import type { Launch, OpenAsk } from './launch.ts';
import { isBusy } from './launch.ts';
import type { Heard } from './protocol.ts';
import { closeAsks, openAsk, replyTo } from './records/asks.ts';
import { markHeard } from './records/cli.ts';
import { countDeclined } from './records/job.ts';
import { setOutlook, watchDeadline } from './records/outlook.ts';
import { markAttended, setDialog } from './records/pane.ts';
import { preferAccount } from './records/route.ts';
import { cutShort } from './turns.ts';

/** A CLI opens its dialog a moment after the hook has run. */
const DIALOG_DELAY_MS = 500;

export const waitingAsks = ({ asks }: Launch): OpenAsk[] => asks.filter(({ reply }) => reply === null);

const dialogOf = ({ kind, about }: Ask): Dialog | null => (kind === 'departure' ? null : { kind, about });

export function hearAsk(
  { session }: Draft,
  launch: Launch,
  { type: _type, ...ask }: SignalOf<'ask'>,
  { at, hook }: Heard,
): void {
  if (session.job && hook && !launch.ending) openAsk(launch, ask, hook, at);
  if (!(session.job && ask.hidden) && dialogOf(ask)) setDialog(launch.pane, dialogOf(ask));
}

/** A look has found no dialog, so the user or their own hook has answered. */
export function closeAnswered(launch: Launch): void {
  const { dialog, lookedAt } = launch.pane;
  if (!dialog) closeAsks(launch, ({ hidden, askedAt }) => !hidden && lookedAt > askedAt + DIALOG_DELAY_MS);
}

function reply(draft: Draft, launch: Launch, ask: OpenAsk, text: string): void {
  replyTo(launch, ask, text);
  markHeard(launch.cli, draft.world.now);
  if (waitingAsks(launch).length === 0) setDialog(launch.pane, null);
}

function recordDecline(draft: Draft, { kind, about, detail }: Pick<Ask, 'kind' | 'about' | 'detail'>): void {
  record(draft, { type: 'declined', kind, about, detail });
  if (draft.session.job && kind !== 'departure') countDeclined(draft.session.job);
}

/** Gives the user's words to the agent as the answer to what it asks, and returns whether it asks anything. */
export function answerAsk(draft: Draft, launch: Launch, text: string): boolean {
  const asks = waitingAsks(launch);
  const ask = asks.find(({ kind }) => kind === 'question') ?? asks[0];
  if (!ask || launch.ending) return false;
  reply(draft, launch, ask, answerMessage(text));
  draft.effects.push({ type: 'remember', text: `${text}\n\n(In answer to: ${ask.detail})` });
  return true;
}

/** A dialog that no hook can answer any more goes with its launch. */
function leaveDialog(draft: Draft, launch: Launch, { kind, about }: Dialog): void {
  recordDecline(draft, { kind: kind === 'question' ? kind : 'permission', about, detail: '' });
  cutShort(draft, launch, 'away');
  preferAccount(draft.session.route, launch.account);
  endLaunch(draft, launch, `nobody gave it ${about}`);
}

export function watchAsks(draft: Draft, launch: Launch): void {
  const { session, world } = draft;
  const { now, policy, userPresent } = world;
  const { pane } = launch;
  const { permission, narrowedTo } = session.settings.intent;
  // In the sandbox, all that is allowed needs no prompt.
  const isRefused = ({ kind }: Ask) =>
    kind === 'departure' || (kind === 'permission' && permission === 'sandbox' && !narrowedTo);
  for (const ask of waitingAsks(launch)) {
    if (!isRefused(ask) && userPresent && ask.hidden) {
      closeAsks(launch, ({ hook }) => hook === ask.hook);
      setDialog(pane, dialogOf(ask));
    }
  }
  const stuckAt =
    session.job && isBusy(launch) && /^(permission|question)$/.test(pane.dialog?.kind ?? '') ? pane.dialog : null;
  if (userPresent || (!stuckAt && launch.asks.length === 0)) markAttended(pane, now);
  const declineAt = ({ askedAt }: OpenAsk) => Math.max(askedAt, pane.attendedAt) + policy.answerAfterMs;

  for (const ask of waitingAsks(launch)) {
    if (!isRefused(ask) && (userPresent || watchDeadline(draft, declineAt(ask)) === 'ahead')) continue;
    reply(draft, launch, ask, awayMessage(ask.kind));
    recordDecline(draft, ask);
  }
  const [first] = waitingAsks(launch);
  if (first) {
    const way = first.kind === 'question' ? '`aiq long say . TEXT` answers it' : '`aiq long attach` opens it';
    const then = userPresent
      ? ''
      : ` Otherwise aiq declines at ${clockWords(declineAt(first), now)}, and the agent goes on.`;
    setOutlook(draft, {
      stall: { reason: `The agent is waiting for ${first.about}. ${way}.${then}`, detail: first.detail },
    });
  } else if (stuckAt && launch.asks.length === 0 && !userPresent) {
    const since = Math.max(pane.attendedAt, launch.cli.heardAt) + SECOND;
    // Only a look since then can say that the dialog is still open.
    if (watchDeadline(draft, since + policy.answerAfterMs) === 'passed' && (pane.seen?.at ?? 0) > since)
      leaveDialog(draft, launch, stuckAt);
  }
}
