/** Follows a milestone or a worker for the guard. Its CLI has no gate, so it is stopped before its next request. */

import type { Account } from '../account.ts';
import type { Burn } from '../burn.ts';
import { ASSUMED_PCT, burnOf } from '../burn.ts';
import type { Load } from '../headroom.ts';
import { ownShare, windowsFor, withModels } from '../headroom.ts';
import type { Policy } from '../policy.ts';
import { leftPct } from '../quota.ts';
import type { Signal } from '../signal.ts';
import { SECOND } from '../time.ts';
import { isGuarded } from './billing.ts';
import type { Tally } from './tally.ts';
import { askForPoll, countRequest, newTally, takeModel, takeReadings, unreadUse } from './tally.ts';
import type { SpendingVerdict } from './verdict.ts';
import { judgeSpending, POLL_WAIT_MS, UNREADABLE } from './verdict.ts';

export interface RunMeter {
  tally: Tally;
  burn: Burn;
  subagents: Set<string>;
  /** Another request of the main agent's will follow. One that has given its answer is left to exit. */
  goesOn: boolean;
  /** The vendor has said that a response was paid for, whichever window is at fault. */
  billed: boolean;
  /** What it has spent, in percent of a five-hour window. */
  points: number;
  /** When a run that tells nothing of its requests was last taken to have sent one. */
  guessedAt: number;
  /** When it last gave a signal, and since when its account's reading has been too old. */
  heardAt: number;
  blindSince: number | null;
}

/** Quicker than any model works. */
const GUESSED_REQUEST_MS = SECOND;
/** A silent run is polled this long after the last time, for each percent of room, on a guarded account and on any other. */
const SILENT_POLL_MS = { guarded: 100, other: 200 };
/** A run that has answered and is still there after this long waits for its next message. */
const EXIT_MS = SECOND;

export const newRunMeter = (now: number): RunMeter => ({
  tally: { ...newTally(), pollAskedAt: now - GUESSED_REQUEST_MS },
  burn: {},
  subagents: new Set(),
  goesOn: true,
  billed: false,
  points: 0,
  guessedAt: now,
  heardAt: now,
  blindSince: null,
});

export function followRun(meter: RunMeter, signal: Signal, at: number): void {
  meter.heardAt = at;
  if (signal.type === 'request') {
    countRequest(meter.tally, signal.at ?? at);
    // A response that nothing announced shows that the run goes on in ways that it does not report.
    if (signal.agent === null) meter.goesOn = !meter.goesOn;
  } else if (signal.type === 'model') takeModel(meter.tally, signal);
  else if (signal.type === 'reading') meter.billed = signal.billed ?? false;
  else if (signal.type === 'subagent-start') meter.subagents.add(signal.agent);
  else if (signal.type === 'subagent-end') meter.subagents.delete(signal.agent);
  else if (signal.type === 'prompt' || (signal.type === 'tool-start' && signal.agent === null)) meter.goesOn = true;
  else if (signal.type === 'turn-end' || signal.type === 'turn-failed') meter.goesOn = false;
}

const loadOf = ({ tally, burn, subagents }: RunMeter, account: Account, load: Load): Load => ({
  ...withModels(load, account, tally),
  burn,
  agents: 1 + subagents.size,
  holding: account.id,
});

function wantsSilentPoll({ tally }: RunMeter, account: Account, load: Load, now: number): boolean {
  if (account.quota === 'untold') return false;
  const room = Math.min(100, ...windowsFor(account, load).map((window) => leftPct(window, now)));
  const least = isGuarded(account, now) ? room * SILENT_POLL_MS.guarded : Math.max(room, 50) * SILENT_POLL_MS.other;
  return now - tally.pollAskedAt > least;
}

export interface JudgedRun {
  account: Account;
  load: Load;
  /** It reports neither requests nor quota. */
  silent: boolean;
  /** It takes further messages on its stdin. */
  dialogue?: boolean;
}

/** Call it after each batch of signals, and as time passes. */
export function judgeRun(
  meter: RunMeter,
  { account, load, silent, dialogue }: JudgedRun,
  policy: Policy,
  now: number,
): Exclude<SpendingVerdict, { kind: 'wait' }> {
  const { tally, burn, subagents } = meter;
  const own = loadOf(meter, account, load);
  meter.points += takeReadings(burn, tally, windowsFor(account, own), own.agents) * ownShare(account, 'worker');
  // Guessed requests may show a burn above the assumed one. A lower one may only be a pause.
  for (const window of silent ? account.windows : [])
    if (burnOf(burn, window) < ASSUMED_PCT[window.span]) delete burn[window.key];
  if (silent && account.windows.length > 0 && now - meter.guessedAt >= GUESSED_REQUEST_MS) countRequest(tally, now);
  if (!silent || now - meter.guessedAt >= GUESSED_REQUEST_MS) meter.guessedAt = now;
  const awaitsMessage = dialogue && now - meter.heardAt > EXIT_MS;
  if (!meter.goesOn && subagents.size === 0 && !awaitsMessage) return { kind: 'go', poll: false };
  if (meter.billed && !account.extraUsage) return { kind: 'stop', why: 'a request was paid for' };
  const verdict = judgeSpending(account, { load: own, tally, asking: 1, waitedMs: Infinity }, policy, now);
  // A reading ages while the machine sleeps, so a run that has sent nothing since gets the time for a poll.
  const onlyAged = verdict.kind === 'stop' && verdict.why === UNREADABLE && tally.requests.length <= own.agents;
  meter.blindSince = onlyAged ? (meter.blindSince ?? now) : null;
  if (verdict.kind === 'stop' && now - (meter.blindSince ?? 0) >= POLL_WAIT_MS) return verdict;
  const wanted = verdict.kind === 'stop' || verdict.poll || (silent && wantsSilentPoll(meter, account, own, now));
  return { kind: 'go', poll: wanted && askForPoll(tally, now) };
}

/** What the run has used beyond the account's readings. One that was cut short or silent had one more request on its way. */
export function leftUnread(meter: RunMeter, account: Account, load: Load, now: number): Record<string, number> {
  if (!isGuarded(account, now)) return {};
  if (meter.goesOn) countRequest(meter.tally, now);
  return unreadUse(meter.tally, meter.burn, windowsFor(account, loadOf(meter, account, load)));
}
