/** When a batch will end, from its pace so far, the quota that an item costs and the resets of its accounts. */

import type { Account } from '../account.ts';
import { leftPct } from '../quota.ts';
import { HOUR } from '../time.ts';
import type { Batch } from './state.ts';
import { isHeld } from './state.ts';
import { isAtRest } from './status.ts';

const WINDOW_MS = 5 * HOUR;
/** A forecast of more windows than this is worth nothing. */
const MOST_RESETS = 1000;

/** What an account has of its five-hour window now, and when it next has all of it. Null if it shows no such window. */
function supplyOf({ windows, reservePct }: Account, now: number) {
  const shared = windows.filter(({ scope }) => scope === 'all');
  const short = shared.find(({ span }) => span === 'short');
  if (!short) return null;
  const spent = shared.filter((window) => window !== short && leftPct(window, now) <= reservePct);
  const own = short.resetsAt !== null && short.resetsAt > now ? short.resetsAt : now + WINDOW_MS;
  const left = spent.length > 0 ? 0 : Math.max(0, leftPct(short, now) - reservePct);
  return { left, full: 100 - reservePct, resetsAt: Math.max(own, ...spent.map(({ resetsAt }) => resetsAt ?? 0)) };
}

/** `accounts` are those that the batch may use. Null while there is no pace to go by, or the batch stands still. */
export function forecastEnd(batch: Batch, accounts: Account[], now: number): number | null {
  const through = batch.landed + batch.unchanged + batch.parked.length;
  if (through === 0 || batch.end || isHeld(batch) || isAtRest(batch)) return null;
  const share = (batch.total - through) / through;
  const workMs = share * (batch.workedMs + now - (batch.workingSince ?? now));
  let needed = share * Object.values(batch.points).reduce((sum, points) => sum + points, 0);
  const supplies = accounts.flatMap((account) => supplyOf(account, now) ?? []);
  if (needed === 0 || supplies.length === 0) return now + workMs;

  const msPerPoint = workMs / needed;
  let at = now;
  for (let resets = 0; resets < MOST_RESETS; resets++) {
    // The quota that lapses first is used first, as the pool ranks it.
    const [first] = supplies.sort((a, b) => a.resetsAt - b.resetsAt);
    if (!first) break;
    let time = first.resetsAt - at;
    for (const supply of supplies) {
      const used = Math.min(supply.left, needed, time / msPerPoint);
      [supply.left, needed, time] = [supply.left - used, needed - used, time - used * msPerPoint];
    }
    if (needed < 0.001) return first.resetsAt - time;
    at = first.resetsAt;
    Object.assign(first, { left: first.full, resetsAt: at + WINDOW_MS });
  }
  return null;
}
