/** The accounts that the session could work on. */

import type { Account } from '../account.ts';
import { withModels } from '../headroom.ts';
import type { Plan, Ties } from '../planner.ts';
import { plan, rank } from '../planner.ts';
import { hasReset } from '../quota.ts';
import type { Need, Obstacle, Standing } from '../standing.ts';
import { plainNeed } from '../standing.ts';
import type { Draft } from './draft.ts';
import { setAlarm } from './records/outlook.ts';

/** What the session asks of an account right now. */
export function needOf({ session, world }: Draft): Need {
  const { settings, route, launch, counters } = session;
  const own = Object.entries(route.obstacles).filter(([, { until }]) => until === undefined || until > world.now);
  // The user who starts a session is there to answer a dialog, and would not want another provider for it.
  const foreseen = Object.entries(world.obstacles).filter(([, { kind }]) => counters.launches > 0 || kind !== 'dialog');
  const obstacles: Record<string, Obstacle> = Object.fromEntries([...own, ...foreseen]);
  if (launch?.cli.answered && obstacles[launch.account]?.kind === 'dialog') delete obstacles[launch.account];
  // With no provider named, the one that holds the conversation comes first.
  const home = settings.ordered ? undefined : session.continuity.conversation?.provider;
  const need = plainNeed([], {
    providers: home ? [home, ...settings.providers.filter((provider) => provider !== home)] : settings.providers,
    ordered: settings.ordered || home !== undefined,
    allowed: world.allowed,
    obstacles,
    tier: settings.intent.tier,
    usualTiers: session.usage.tiers,
    gated: true,
    burn: session.usage.burn,
    agents: 1 + (launch?.work.subagents.length ?? 0),
    holding: launch?.account ?? null,
  });
  return launch ? withModels(need, launch, launch.meter) : need;
}

/** Has the session look at its accounts again when one that was set aside is back. */
export function watchObstacles(draft: Draft): void {
  for (const { until } of Object.values(draft.session.route.obstacles)) setAlarm(draft, until);
}

/** A successor starts with no subagents, however many its predecessor has. */
export const standingsOf = (draft: Draft): Standing[] =>
  rank(draft.world.accounts, { ...needOf(draft), agents: 1, runningTiers: [] }, draft.world.policy, draft.world.now);

/** The accounts on which an idle agent of this provider keeps its conversation. */
export const idleStandings = ({ session: { route } }: Draft, standings: Standing[], provider: string): Standing[] =>
  standings.filter(({ account }) => account.provider === provider && account.id === (route.tiedTo ?? account.id));

export function planOf({ session, world }: Draft, standings: Standing[], ties: Partial<Ties> = {}): Plan {
  const { preferred, avoided } = session.route;
  const provider = session.continuity.conversation?.provider ?? null;
  return plan(standings, { provider, preferred, avoided, ...ties }, world.now);
}

export const accountOf = ({ world }: Draft, id: string): Account | undefined =>
  world.accounts.find((account) => account.id === id);

/** The account with real headroom that the session would move to if it left `current` now. */
export function successorOf(draft: Draft, standings: Standing[], current: string): Standing | undefined {
  const next = planOf(draft, standings, { preferred: null, avoided: current });
  if (next.kind !== 'go' || next.to.account.id === current || next.to.verdict !== 'ready') return undefined;
  // An account that refused again, or after its reset was due, is not worth a wrap-up until a reading shows room.
  const { bench, windows } = next.to.account;
  const isLate = bench && (bench.strikes > 0 || windows.some((window) => hasReset(window, bench.since)));
  return isLate ? undefined : next.to;
}
