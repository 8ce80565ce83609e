/** Follows a milestone or a worker for the guard. Its CLI has no gate, so it is stopped before its next request. */

import type { Account } from '../account.ts';
import type { Burn } from '../burn.ts';
import type { Load } from '../headroom.ts';
import { windowsFor, withModels } from '../headroom.ts';
import type { Policy } from '../policy.ts';
import type { Signal } from '../signal.ts';
import { SECOND } from '../time.ts';
import { isGuarded } from './billing.ts';
import type { Tally } from './tally.ts';
import { askForPoll, countRequest, newTally, takeModel, takeReadings, unreadUse } from './tally.ts';
import type { SpendingVerdict } from './verdict.ts';
import { judgeSpending } from './verdict.ts';

export interface RunMeter {
  tally: Tally;
  burn: Burn;
  subagents: Set<string>;
  /** Another request of the main agent's will follow. One that has given its answer is left to exit. */
  goesOn: boolean;
  /** The vendor has said that a response was paid for, whichever window is at fault. */
  billed: boolean;
  /** When a run that tells nothing of its requests was last taken to have sent one. */
  guessedAt: number;
}

/** Quicker than any model works, so the polls of a silent run measure its burn by the second. */
const GUESSED_REQUEST_MS = SECOND;
/** How old a silent run's reading may get, on a guarded account and on any other. */
const SILENT_POLL_MS = { guarded: 10 * SECOND, other: 30 * SECOND };

export const newRunMeter = (now: number): RunMeter => ({
  tally: { ...newTally(), pollAskedAt: now - GUESSED_REQUEST_MS },
  burn: {},
  subagents: new Set(),
  goesOn: true,
  billed: false,
  guessedAt: now,
});

export function followRun(meter: RunMeter, signal: Signal, at: number): void {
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

function wantsSilentPoll({ tally, burn }: RunMeter, account: Account, now: number): boolean {
  if (account.quota === 'untold') return false;
  const waited = now - tally.pollAskedAt;
  if (!isGuarded(account, now)) return waited > SILENT_POLL_MS.other;
  return waited > SILENT_POLL_MS.guarded || !Object.values(burn).some((samples) => samples.length > 1);
}

/** Call it after each batch of signals, and as time passes. `silent` is a run that reports neither requests nor quota. */
export function judgeRun(
  meter: RunMeter,
  { account, load, silent }: { account: Account; load: Load; silent: boolean },
  policy: Policy,
  now: number,
): Exclude<SpendingVerdict, { kind: 'wait' }> {
  const { tally, burn, subagents } = meter;
  const own = loadOf(meter, account, load);
  takeReadings(burn, tally, windowsFor(account, own), own.agents);
  if (silent && now - meter.guessedAt >= GUESSED_REQUEST_MS) countRequest(tally, now);
  if (!silent || now - meter.guessedAt >= GUESSED_REQUEST_MS) meter.guessedAt = now;
  if (!meter.goesOn && subagents.size === 0) return { kind: 'go', poll: false };
  if (meter.billed && !account.extraUsage) return { kind: 'stop', why: 'a request was paid for' };
  const verdict = judgeSpending(account, { load: own, tally, asking: 1, waitedMs: Infinity }, policy, now);
  if (verdict.kind === 'stop') return verdict;
  const wanted = verdict.poll || (silent && wantsSilentPoll(meter, account, now));
  return { kind: 'go', poll: wanted && askForPoll(tally, now) };
}

/** What the run has used beyond the account's readings. One that was cut short or silent had one more request on its way. */
export function leftUnread(meter: RunMeter, account: Account, load: Load, now: number): Record<string, number> {
  if (!isGuarded(account, now)) return {};
  if (meter.goesOn) countRequest(meter.tally, now);
  return unreadUse(meter.tally, meter.burn, windowsFor(account, loadOf(meter, account, load)));
}
