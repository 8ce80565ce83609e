import type { Account } from './account.ts';
import type { Policy } from './policy.ts';
import { assess, canWork, type Need, type Standing, VERDICTS } from './standing.ts';
import { MINUTE } from './time.ts';

/** The accounts of the need's providers, best first. */
export function rank(accounts: Account[], need: Need, policy: Policy, now: number): Standing[] {
  const order = ({ account }: Standing) => (need.ordered ? need.providers.indexOf(account.provider) : 0);
  // The last of a plan's quota comes before any credits.
  const room = ({ account, headroom }: Standing) => (account.quota === 'none' ? -100 : (headroom?.room ?? 0));
  const merit = (standing: Standing) => (standing.verdict === 'low' ? room(standing) : standing.score.value);
  return accounts
    .filter(({ provider }) => need.providers.includes(provider))
    .map((account) => assess(account, need, policy, now))
    .sort(
      (a, b) =>
        VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
        order(a) - order(b) ||
        merit(b) - merit(a) ||
        (a.account.id < b.account.id ? -1 : 1),
    );
}

/** Where the work stands, which makes some accounts better than their rank. */
export interface Ties {
  /** The provider that holds the conversation. */
  provider: string | null;
  /** Taken whenever it can work at all. */
  preferred: string | null;
  /** Taken only if no other account can work. */
  avoided: string | null;
}

export type Plan =
  | { kind: 'go'; to: Standing }
  /** `first` is the account that is expected back soonest, at its `until` if that is known. */
  | { kind: 'wait'; first: Standing; toKeepConversation: boolean }
  | { kind: 'none' };

/** How long a wait is worth it, to keep a conversation that another provider could not resume. */
export const KEEP_CONVERSATION_MS = 10 * MINUTE;

const soonest = (standings: Standing[]): Standing | undefined =>
  standings.toSorted((a, b) => (a.until ?? Number.MAX_VALUE) - (b.until ?? Number.MAX_VALUE))[0];

/** Picks the next account from `standings`, which `rank` has put in order. */
export function plan(standings: Standing[], ties: Ties, now: number): Plan {
  const working = standings.filter(canWork);
  const others = working.filter(({ account }) => account.id !== ties.avoided);
  const preferred = working.find(({ account }) => account.id === ties.preferred);
  if (preferred) return { kind: 'go', to: preferred };

  const best = others[0] ?? working[0] ?? standings.find(({ verdict }) => verdict === 'attended');
  if (!best) {
    const first = soonest(standings.filter(({ verdict }) => verdict === 'spent'));
    return first ? { kind: 'wait', first, toKeepConversation: false } : { kind: 'none' };
  }

  const atHome = ({ account }: Standing) => account.provider === ties.provider;
  if (ties.provider === null || (atHome(best) && canWork(best))) return { kind: 'go', to: best };
  if (others.some((standing) => atHome(standing) && standing.verdict === 'ready')) return { kind: 'go', to: best };
  const back = soonest(standings.filter((standing) => atHome(standing) && standing.until !== null));
  if (!back?.until || back.until - now > KEEP_CONVERSATION_MS) return { kind: 'go', to: best };
  // A reset that is already overdue may stay so for hours.
  if ((back.account.bench?.strikes ?? 0) > 3 && back.until === back.account.bench?.until)
    return { kind: 'go', to: best };
  const meanwhile = others.find(atHome) ?? (ties.avoided === null ? undefined : working.find(atHome));
  return meanwhile ? { kind: 'go', to: meanwhile } : { kind: 'wait', first: back, toKeepConversation: true };
}

/** Each account that is not ready, and why, on one line. */
export const whyNot = (standings: Standing[]): string =>
  standings
    .flatMap(({ account, reason }) => (reason ? [`${account.id}: ${reason.replace(/\.$/, '')}`] : []))
    .join('; ');
