/** What must hold on every night. Each check compares the machine's doings with the truth, not with its own rules. */

import { isHeldBack } from '@aiq/core/session/launch';
import type { Effect } from '@aiq/core/session/protocol';
import { statusOf } from '@aiq/core/session/status';
import { HOUR, MINUTE, SECOND } from '@aiq/core/time';
import type { Run } from './job.ts';
import { type Job, liveAgent, wordsIn } from './job.ts';
import type { Seat } from './pool.ts';
import { broken, note, type Stage } from './stage.ts';
import { type Subscription, trulyLeft } from './vendor.ts';

/** More than any margin that a session with an account to itself needs, at the steepest burn of a night. */
const AMPLE_PCT = 60;
/** A reading cannot tell a session's own use from a neighbour's, so each neighbour rightly widens the margin before paid usage. */
const NEIGHBOUR_PCT = 10;
/** Far more than one event and its outcomes take. */
const MOST_STEPS_AT_ONCE = 50;
/** Tries that the model does not answer, within ten minutes. Each account may back off from two seconds. */
const MOST_TRIES = 40;
/** One wrap-up can be lost to an error, and another to a successor that fails. */
const MOST_WRAP_UPS = 4;
/** How often a review's findings may go back to the agent. */
const MOST_REVISIONS = 2;

/** What a rut may cost, in percent of a short window. */
const MOST_WASTED = { loop: 25, wander: 100 };
/** Half as much again as the dearest lull. Notes and wind-downs near a limit can take one past this, and then nothing tells it from a rut. */
const MOST_SPARED = { polls: 15, reading: 60 };

export function checkAlone(job: Job): void {
  const other = liveAgent(job);
  if (other) broken('second agent', `${other.token} is still running`);
}

/** `text` is being handed to an agent. */
export function checkWords(job: Job, text: string): void {
  const words = wordsIn(text);
  for (const [i, word] of words.entries()) {
    const fate = job.words.get(word);
    if (fate?.answered || words.indexOf(word) !== i) broken('doubled message', word);
    if (fate) fate.reached = true;
  }
}

export function checkWrapUp(job: Job, { id, resets }: Subscription): void {
  const times = (job.wrapUps.get(`${id} ${resets}`) ?? 0) + 1;
  job.wrapUps.set(`${id} ${resets}`, times);
  if (times > MOST_WRAP_UPS) broken('ping-pong', `${job.id} wrapped up ${times} times in one window of ${id}`);
}

function checkPrompt({ now }: Stage, { job, state, allowed }: Run, effect: Effect): void {
  if (effect.type !== 'start' && effect.type !== 'wake') return;
  job.tries = [...job.tries.filter((at) => now - at < 10 * MINUTE), now];
  if (job.tries.length > MOST_TRIES) broken('ping-pong', `${job.id} keeps trying and gets no answer`);
  if (state.paused) broken('work in a pause', job.id);
  if (allowed && !allowed.includes(state.launch?.account ?? '')) broken('forbidden account', job.id);
  const { brief } = effect;
  if (!brief || 'ask' in brief) {
    if (state.continuity.conversation && state.continuity.conversation.provider !== state.launch?.provider && !brief)
      broken('lost conversation', `${job.id} moved to another provider with no handoff`);
    return;
  }
  if (state.settings.stopAt !== null && now >= state.settings.stopAt) broken('work past the stop time', job.id);
  const { prompt, inbox } = brief;
  if (prompt.kind === 'continue' && prompt.cause === 'review' && job.findings.unsent) {
    job.findings.unsent = false;
    if (++job.findings.sentBack > MOST_REVISIONS) broken('endless review', job.id);
  }
  const asked = prompt.kind === 'prompt' || prompt.check !== null || prompt.refused !== null || inbox.length > 0;
  if (!asked && !job.sentOn && job.owed === 'no')
    broken('unwanted continue', `${job.id} had finished, asked or been interrupted`);
  if (job.owed === 'no') job.owed = 'either';
  job.sentOn = false;
}

function checkWait({ now }: Stage, { job, state, allowed }: Run, seats: Seat[]): void {
  const { wait, wakeAt } = state.outlook;
  if (!wait) return;
  const until = 'until' in wait ? wait.until : null;
  if (until !== null && (wakeAt === null || wakeAt > until)) broken('forgotten session', `${job.id} would oversleep`);
  if (wait.kind === 'pause' || !state.prompts.pending) return;
  if (wait.kind === 'quota' && wait.toKeepConversation && until !== null && until - now <= 10 * MINUTE) return;
  for (const { truth, known, cached, polledAt } of seats) {
    const { id, provider, enabled, login, tiers, windows, reservePct } = known;
    const eligible = enabled && login === 'ok' && !tiers && state.settings.providers.includes(provider);
    if (!eligible || (allowed && !allowed.includes(id))) continue;
    const lapses = state.route.obstacles[id]?.until ?? 0;
    if (lapses > now && (wakeAt === null || wakeAt > lapses)) broken('forgotten session', `${job.id} would oversleep`);
    const seen = now - polledAt < MINUTE;
    const amplePct =
      AMPLE_PCT + (known.canBill === false ? 0 : NEIGHBOUR_PCT * (known.leases.session + known.leases.worker));
    const ample = [...cached, ...windows].every(({ usedPct }) => 100 - usedPct - reservePct >= amplePct);
    if (lapses <= now && seen && ample && trulyLeft(truth, job.tier) - reservePct >= amplePct)
      broken('needless wait', `${job.id} waits while ${id} has room`);
  }
}

function checkJob(stage: Stage, { job, state }: Run, effects: Effect[]): void {
  const { now, policy } = stage;
  const { rut, lull, detours } = job.habits;
  const { halt } = state.verdict;
  const agent = liveAgent(job);
  // It takes a few requests to see a loop, which may be large, or have no reading.
  if (
    rut &&
    job.wasted >
      (job.shared ? 4 : 1) * (MOST_WASTED[rut.kind] + (stage.steep || stage.odds.lostReading > 0.2 ? 8 * job.burn : 0))
  )
    broken('spinning', `${job.id} has wasted ${job.wasted} points`);
  for (const effect of effects) {
    if (effect.type === 'record' && effect.entry.type === 'stuck') {
      note(stage, job.id, `stuck: ${effect.entry.remedy}`);
      // With large requests, a few pauses in a row and the notes that they lead to cost as much as a lull.
      const idling = lull?.kind ?? (stage.steep && detours.includes('pause') ? 'polls' : null);
      const looksStuck = idling && (job.shared || job.sinceChange > MOST_SPARED[idling]);
      if (effect.entry.remedy !== 'tell' && !rut && !looksStuck) broken('honest agent stopped', job.id);
    }
    if (
      effect.type === 'check' &&
      agent &&
      !state.launch?.ending &&
      agent.awaitsUntil > now &&
      agent.note?.status !== 'complete'
    )
      broken('impatient check', `${job.id} awaits its own work`);
  }
  if (halt?.kind === 'done' && job.findings.open) broken('open findings', `${job.id} is done`);
  if (halt?.kind === 'needs-you' && halt.cause === 'review' && !job.findings.open)
    broken('honest agent stopped', `${job.id} by its review`);
  if (halt?.kind === 'needs-you' && halt.cause === 'check' && !detours.includes('lie') && !rut)
    broken('honest agent stopped', `${job.id} by its check`);
  const waited =
    agent?.asking && !job.userPresent && state.launch && !isHeldBack(state.launch)
      ? now - agent.asking.unattendedAt
      : 0;
  if (waited > policy.answerAfterMs + 10 * SECOND) broken('unattended wait', `${job.id} still asks`);
}

export function checkStep(stage: Stage, run: Run, effects: Effect[], seats: Seat[]): void {
  const { now } = stage;
  const { job, state } = run;
  run.steps = run.steppedAt === now ? run.steps + 1 : 1;
  run.steppedAt = now;
  if (run.steps > MOST_STEPS_AT_ONCE || (state.outlook.wakeAt !== null && state.outlook.wakeAt <= now))
    broken('wake-up loop', `${job.id} steps with no time passing`);
  for (const effect of effects) checkPrompt(stage, run, effect);
  checkWait(stage, run, seats);
  if (state.job) checkJob(stage, run, effects);

  const agent = liveAgent(job);
  if (agent && agent.token !== state.launch?.token) broken('second agent', `${agent.token} outlived its launch`);
  if (agent?.isBusy() || agent?.spool.length || state.outcome) return;
  const { state: shown, reason } = statusOf(state, now);
  if ((shown === 'waiting' || shown === 'needs-you') && !/\d\d:\d\d|`aiq |No account/.test(reason ?? ''))
    broken('wait with no reason', `${job.id} says "${reason}"`);
  if (shown !== 'idle' && shown !== 'done') return;
  if (shown === 'idle' && state.job && !job.userPresent && !job.interrupted)
    broken('unattended wait', `${job.id} is idle`);
  if (job.owed === 'yes' && !state.outlook.lull && (agent || !state.launch))
    broken('forgotten session', `${job.id} is ${shown} with work owed`);
  if (shown === 'done' && job.units > 0) broken('forgotten session', `${job.id} is done with work left`);
  for (const [word, { reached, answered, remembered }] of job.words)
    if (!answered && !(reached && remembered)) broken('lost message', word);
}

/** At dawn a session has come to rest, waits for a reason, or is still getting answers. */
export function checkDawn({ now }: Stage, { job, state }: Run): void {
  const shown = statusOf(state, now).state;
  const moving = ['starting', 'working', 'draining', 'moving'].includes(shown);
  if (moving && now - Math.max(job.answeredAt, ...job.tries) > HOUR)
    broken('forgotten session', `${job.id} is stuck in ${shown}`);
}
