import { count } from '../text.ts';
import { clockWords } from '../time.ts';
import type { Launch } from './launch.ts';
import { awaitsAnswer, isBusy, isIdle, isInTurn, turnIs, wrapUpOf } from './launch.ts';
import type { State } from './protocol.ts';
import type { Outcome, Session, Settings, Wait } from './state.ts';

export interface Status {
  state: State;
  /** A sentence that holds no prompt, code or pane text. Every wait says when it ends, or which command ends it. */
  reason: string | null;
  /** Words from the pane, a command line or the vendor that explain the reason. */
  detail?: string | null;
}

const OUTCOMES: Record<Outcome, string> = {
  stopped: 'The user stopped the session.',
  quit: 'The user quit the agent.',
  'stop-time': 'The session reached its stop time.',
};

export const IN_DOUBT =
  'The turn ended close to a limit, and the agent could not be asked whether work remains. `aiq long say . "go on"` continues it.';

function waitStatus(wait: Wait, now: number): Status {
  if (wait.kind === 'workspace') {
    const reason = `Task or session ${wait.occupant} has the workspace. \`aiq queue list\` and \`aiq long list\` show it.`;
    return { state: 'waiting', reason };
  }
  if (wait.kind === 'no-account')
    return { state: 'needs-you', reason: `No account can take the session: ${wait.why}.` };
  const when = wait.until === null ? null : clockWords(wait.until, now);
  if (wait.kind === 'pause') return { state: 'waiting', reason: `${wait.why}. Trying again at ${when}.` };
  if (when === null) {
    return {
      state: 'waiting',
      reason: `Waiting for a poll that shows quota (${wait.why}). \`aiq status --refresh\` polls now.`,
    };
  }
  const purpose = wait.toKeepConversation ? 'to keep the conversation with its provider' : `(${wait.why})`;
  return { state: 'waiting', reason: `Waiting until ${when} for ${wait.account} ${purpose}.` };
}

function launchStatus({ continuity: { handoff }, prompts, verdict }: Session, launch: Launch): Status {
  const { account, cli, mail, pane } = launch;
  if (awaitsAnswer(launch) && !cli.answered) {
    const moved = handoff && handoff.account !== account;
    return moved ? { state: 'moving', reason: `Starting on ${account}.` } : { state: 'starting', reason: null };
  }
  if (wrapUpOf(launch)?.cause === 'turn-ended')
    return { state: 'working', reason: 'The turn has ended, and aiq has asked the agent whether work remains.' };
  if (mail.noteRequest?.kind === 'wrap-up') {
    const goal = mail.noteRequest.cause === 'stop-time' ? 'before the stop time' : 'before it moves';
    return { state: 'draining', reason: `The agent is wrapping up ${goal}.` };
  }
  if (!isIdle(launch) || prompts.pending) {
    const reason = `${account} is low and no other account has room, so the agent keeps a note as it works.`;
    return { state: 'working', reason: mail.noteRequest && reason };
  }
  const commands = pane.seen?.commands ?? 0;
  if (commands > 0)
    return { state: 'working', reason: `The turn has ended, with ${count(commands, 'command')} still running.` };
  if (cli.pid === null) return { state: 'starting', reason: null };
  return { state: 'idle', reason: verdict.inDoubt ? IN_DOUBT : null };
}

function inquiryWords({ until, review }: Settings): string | null {
  if (review) return until ? 'The check is running, or the review that follows it.' : 'The work is being reviewed.';
  return until && 'The check is running.';
}

/** Whether its agent or its check could change a file at any moment. */
export function mayTouchFiles(session: Session): boolean {
  const { launch, verdict, paused, prompts, endedAt } = session;
  if (endedAt !== null) return false;
  if (verdict.checkId !== null || launch?.ending) return true;
  if (paused)
    return (
      launch !== null &&
      (Object.keys(launch.work.tools).length > 0 || (isBusy(launch) && launch.meter.atGate.length === 0))
    );
  return (
    (launch !== null && !isIdle(launch)) || (!verdict.halt && (prompts.pending !== null || verdict.judging !== null))
  );
}

/** The session as the user sees it. */
export function statusOf(session: Session, now: number): Status {
  const { launch, outcome, outlook } = session;
  const { halt, checkId, judging } = session.verdict;
  const ending = launch?.ending;
  if (ending && ending.commands.length > 0 && ending.graceUntil > now) {
    const commands = `${count(ending.commands.length, 'command')} may run until ${clockWords(ending.graceUntil, now)}`;
    const reason = `Leaving ${launch.account}: ${ending.why}. ${commands}; \`aiq long drain\` ends the wait.`;
    return { state: 'moving', reason, detail: ending.commands.join('\n') };
  }
  if (outcome) return { state: 'stopped', reason: OUTCOMES[outcome] };
  if (halt?.kind === 'done') return { state: 'done', reason: halt.reason };
  if (session.paused) return { state: 'paused', reason: 'It sends no request until `aiq long resume`.' };
  if (halt) {
    const retry = halt.retryAt === null ? '' : ` So does aiq, at ${clockWords(halt.retryAt, now)}.`;
    return { state: 'needs-you', reason: halt.reason + retry, detail: halt.detail };
  }
  if (ending) return { state: 'moving', reason: `Leaving ${launch.account}: ${ending.why}.` };
  if (outlook.stall) return { state: 'needs-you', ...outlook.stall };
  if (outlook.wait) return waitStatus(outlook.wait, now);
  if (checkId !== null && !judging)
    return { state: 'starting', reason: 'The check runs once before the agent starts.' };
  if (checkId !== null) return { state: 'working', reason: inquiryWords(session.settings) };
  if (outlook.lull?.kind === 'user-present')
    return {
      state: 'idle',
      reason: 'The turn has ended and the job is not done. aiq sends the agent on once you leave.',
    };
  if (outlook.lull)
    return {
      state: 'working',
      reason: `The agent awaits its own background work, until ${clockWords(outlook.lull.until, now)} at the latest.`,
    };
  return launch ? launchStatus(session, launch) : { state: 'starting', reason: null };
}

/** The reason with its detail, for the user's own eyes. */
export const fullReason = ({ reason, detail }: Status): string | null => (detail ? `${reason}\n${detail}` : reason);

export function forecastWords({ launch, outlook: { forecast } }: Session, now: number): string | null {
  if (!forecast || !Object.values(launch?.meter.windows ?? {}).some(({ spentPct }) => spentPct > 0)) return null;
  const next = forecast.next ? `moves to ${forecast.next}` : 'works to the limit and waits for a reset';
  if (forecast.lowAt === null) return `If it runs low, it ${next}.`;
  return `At this pace it runs low at ${clockWords(forecast.lowAt, now)}, then ${next}.`;
}

/** When a message or a drain that has just been given will reach the agent. It completes "The agent gets this". */
export function whenHeard(session: Session, now: number): string {
  const { launch, outlook } = session;
  const { reason } = statusOf(session, now);
  if (session.paused) return 'after `aiq long resume`.';
  if (outlook.wait || outlook.stall || session.verdict.halt) return `once it can work again. ${reason}`;
  if (!launch || launch.ending) return `when it has started${launch ? ' again' : ''}.${reason ? ` ${reason}` : ''}`;
  if (turnIs(launch, 'prompting')) return 'within a few seconds.';
  if (isInTurn(launch)) return 'when its current step is over, however long that command takes.';
  return isBusy(launch) ? 'when its subagents have finished.' : 'now.';
}

/** A change of the check or the stop time. What is undefined stays as it was. */
export const boundsWords = ({ until, stopAt }: Partial<Pick<Settings, 'until' | 'stopAt'>>, now: number): string =>
  [
    until !== undefined && (until === null ? 'There is no check now.' : `The check is now \`${until}\`.`),
    stopAt !== undefined &&
      (stopAt === null ? 'There is no stop time now.' : `It stops by ${clockWords(stopAt, now)}.`),
  ]
    .filter(Boolean)
    .join(' ');
