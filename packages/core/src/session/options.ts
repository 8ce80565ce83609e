import type { Account } from '../account.ts';
import { type Plan, plan, rank, type Ties } from '../planner.ts';
import type { Need, Obstacle, Standing } from '../standing.ts';
import { type Draft, reached } from './draft.ts';

/** What the session asks of an account right now. */
export function needOf(d: Draft): Need {
  const { s, w } = d;
  const own = Object.entries(s.obstacles).filter(([, { until }]) => until === undefined || !reached(d, until));
  // The user who starts a session is there to answer a dialog, and would not want another provider for it.
  const foreseen = Object.entries(w.obstacles).filter(([, { kind }]) => s.launches > 0 || kind !== 'dialog');
  const obstacles: Record<string, Obstacle> = Object.fromEntries([...own, ...foreseen]);
  if (s.launch?.answered && obstacles[s.launch.account]?.kind === 'dialog') delete obstacles[s.launch.account];
  // With no provider named, the one that holds the conversation comes first.
  const home = s.ordered ? undefined : s.conversation?.provider;
  return {
    providers: home ? [home, ...s.providers.filter((provider) => provider !== home)] : s.providers,
    ordered: s.ordered || home !== undefined,
    allowed: w.allowed,
    obstacles,
    tier: s.intent.tier,
    unattended: true,
    burn: s.burn,
    agents: 1 + (s.launch?.subagents.length ?? 0),
    holding: s.launch?.account ?? null,
  };
}

/** A successor starts with no subagents, however many its predecessor has. */
export const standingsOf = (d: Draft): Standing[] =>
  rank(d.w.accounts, { ...needOf(d), agents: 1 }, d.w.policy, d.w.now);

/** The accounts on which an idle agent of this provider keeps its conversation. */
export const idleStandings = ({ s }: Draft, standings: Standing[], provider: string): Standing[] =>
  standings.filter(({ account }) => account.provider === provider && account.id === (s.tiedTo ?? account.id));

export const planOf = ({ s, w }: Draft, standings: Standing[], ties: Partial<Ties> = {}): Plan =>
  plan(standings, { provider: s.conversation?.provider ?? null, prefer: s.prefer, shun: s.shun, ...ties }, w.now);

export const accountOf = ({ w }: Draft, id: string): Account | undefined =>
  w.accounts.find((account) => account.id === id);

/** The account with real headroom that the session would move to if it left `current` now. */
export function successorOf(d: Draft, standings: Standing[], current: string): Standing | undefined {
  const next = planOf(d, standings, { prefer: null, shun: current });
  return next.kind === 'go' && next.to.account.id !== current && next.to.verdict === 'ready' ? next.to : undefined;
}
