/** A wait for a reset that takes seconds, and that no slow machine can miss. */
import { epoch, type Window } from './ledger.ts';
import type { World } from './world.ts';

/** The account's five-hour window, to read or edit. */
export function quotaOf(w: World, account: string): Window {
  const { fiveHour } = w.ledger(account);
  if (!fiveHour) throw new Error(`${account} has no five-hour window`);
  return fiveHour;
}

/** The turn that empties `account` learns of a reset `seconds` away. That reset does not come before `releaseReset`. */
export function shortenWait(w: World, account: string, seconds: number): void {
  const ledger = w.ledger(account);
  const { override } = w;
  ledger.resetDelaySeconds = Infinity;
  w.override = (turn) => {
    const quota = quotaOf(w, account);
    if (turn.account === account && quota.used + ledger.costPerRequest >= 100) quota.resetsAt = epoch() + seconds;
    return override(turn);
  };
}

/** Lets the reset come, and returns its time in epoch milliseconds. */
export function releaseReset(w: World, account: string): number {
  const announced = quotaOf(w, account).resetsAt * 1000;
  w.ledger(account).resetDelaySeconds = 0;
  return Math.max(announced, Date.now());
}
