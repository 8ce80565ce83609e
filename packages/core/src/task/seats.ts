/** Where a task's next milestone could run, and whether that could cost money. */
import { rankForWorkers, type WorkerStanding } from '../dispatch.ts';
import { isGuarded } from '../headroom.ts';
import { whyNot } from '../planner.ts';
import { binds, isStale } from '../quota.ts';
import { assess, canWork, type Need, plainNeed, recovery, type Standing } from '../standing.ts';
import type { Candidate, TaskWorld } from './protocol.ts';
import type { Cost, Milestone, Task, Wait } from './state.ts';

export interface Offer {
  account: Candidate;
  standing: WorkerStanding;
  /** Null for a run that can draw on plan quota only. */
  price: { cost: Cost; why: string } | null;
}

function needOn({ id, provider }: Candidate, task: Task, world: TaskWorld): Need {
  const fault = world.vetted[id]?.fault;
  return plainNeed([provider], {
    allowed: world.allowed,
    obstacles: fault ? { [id]: { kind: 'ruled-out', reason: fault } } : {},
    tier: task.intent.tier ?? task.tiers[provider] ?? null,
    burn: task.burn,
    holding: task.run?.kind === 'milestone' ? task.run.account : null,
  });
}

/** A login that bills per request bars other work. The queue asks about it instead. */
const unbarred = (account: Candidate): Candidate =>
  account.login === 'metered' ? { ...account, login: 'ok' } : account;

/** A milestone has no gate before its requests, so one is in flight by the time a reading can stop it. */
function shortOfReserve<S extends Standing>(standing: S, now: number): S {
  const { account, headroom } = standing;
  if (!canWork(standing) || account.reservePct === 0 || !headroom || headroom.room >= 2 * headroom.burn)
    return standing;
  const reason = `it is down to its ${account.reservePct}% reserve`;
  return { ...standing, verdict: 'spent', reason, until: recovery([headroom], now) };
}

function priceOf(account: Candidate, need: Need, { proposal }: Task, world: TaskWorld): Offer['price'] {
  // A new daemon has vetted nothing, and must not take that for a change in what the user was asked.
  const remembered = proposal?.account === account.id && proposal.cost === 'metered' ? proposal.why : null;
  const vetting = world.vetted[account.id];
  const billing =
    (vetting ? vetting.billing : remembered) ?? (account.login === 'metered' ? 'its login bills per request' : null);
  if (billing) return { cost: 'metered', why: billing };
  const windows = account.windows.filter(({ scope }) => binds(scope, need.tier));
  if (windows.length === 0 || windows.some((window) => isStale(window, world.policy, world.now)))
    return { cost: 'unknown', why: 'aiq has no fresh reading of its quota, so it may cost money' };
  if (account.canBill === null)
    return { cost: 'unknown', why: 'aiq cannot tell whether it has paid usage switched on' };
  if (account.canBill) {
    const guard = world.policy.extraUsage ? 'the run may spill into it' : 'aiq would stop the run short of it';
    return { cost: 'can-bill', why: `it has paid usage switched on, and ${guard}` };
  }
  return world.approveEveryRun ? { cost: 'setting', why: 'queue.approve_every_run is on' } : null;
}

function offerOf(account: Candidate, ranked: WorkerStanding, need: Need, task: Task, world: TaskWorld): Offer {
  const standing = shortOfReserve(ranked, world.now);
  const refused = account.bench !== null && account.bench.until > world.now && binds(account.bench.scope, need.tier);
  if (standing.verdict !== 'spent' || !account.canBill || account.reservePct > 0 || refused)
    return { account, standing, price: priceOf(account, need, task, world) };
  return {
    account,
    standing: { ...standing, verdict: 'low', slots: world.rules.cap - account.leases.worker },
    price: { cost: 'overflow', why: `${standing.reason}, so the run would go on into paid usage` },
  };
}

/** Every account of the task's tools: those with room first, then by the task's order of tools, then by the pool's. */
export function offersFor(task: Task, world: TaskWorld): Offer[] {
  const offers = task.tools.flatMap((tool) => {
    const accounts = world.accounts.filter(({ provider }) => provider === tool);
    if (!accounts[0]) return [];
    const needs = accounts.map((account) => needOn(account, task, world));
    const need = {
      ...needOn(accounts[0], task, world),
      obstacles: Object.assign({}, ...needs.map((n) => n.obstacles)),
    };
    return rankForWorkers(accounts.map(unbarred), need, world.rules, world.policy, world.now).flatMap((standing) =>
      accounts
        .filter(({ id }) => id === standing.account.id)
        .map((account) => offerOf(account, standing, need, task, world)),
    );
  });
  const grade = ({ account, standing, price }: Offer): number => {
    if (price?.cost === 'overflow') return 3;
    if (standing.verdict !== 'ready') return 2;
    // Staying keeps the conversation and its warm cache.
    return account.id === task.seat?.account && task.conversation ? 0 : 1;
  };
  return offers.sort((a, b) => grade(a) - grade(b));
}

/** Why none of `offers` can work. */
export function waitFor(offers: Offer[], task: Task): Wait {
  const standings = offers.map(({ standing }) => standing);
  const spent = standings.filter(({ verdict }) => verdict === 'spent');
  const why = whyNot(standings).replace(/\.$/, '') || `there is none for ${task.tools.join(' or ')}`;
  if (spent.length === 0) return { kind: 'barred', reason: `No account can take it: ${why}.`, until: null };
  const ends = spent.flatMap(({ until }) => until ?? []);
  return { kind: 'quota', reason: `It waits for quota: ${why}.`, until: ends.length > 0 ? Math.min(...ends) : null };
}

/** Why aiq must end a running milestone itself, because the vendor would not. */
export function reasonToStop(task: Task, run: Milestone, world: TaskWorld): 'quota' | 'barred' | null {
  const account = world.accounts.find(({ id }) => id === run.account);
  if (!account || (world.allowed && !world.allowed.includes(account.id))) return 'barred';
  if (run.approved === 'overflow' || !isGuarded(account, world.policy)) return null;
  // An account that was disabled meanwhile may finish its milestone, and is still guarded.
  const working = { ...account, enabled: true, login: 'ok' as const, tiers: null };
  const standing = shortOfReserve(assess(working, needOn(account, task, world), world.policy, world.now), world.now);
  return standing.verdict === 'spent' ? 'quota' : null;
}
