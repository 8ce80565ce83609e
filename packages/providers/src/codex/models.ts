import type { Effort, IntentChange, Tier } from '@aiq/core/intent';
import type { AgentId, Signal } from '@aiq/core/signal';
import type { Models } from '../cli.ts';

export const TIERS = [0, 1, 2, 3] as const;
const FAMILIES = ['astra', 'sol', 'terra', 'luna'] as const;

/** The newest of each family in Codex 0.177, for an account whose own list is not known. */
const BUNDLED = ['gpt-6.3-astra', 'gpt-6.2-sol', 'gpt-6.1-terra', 'gpt-6-luna'] as const;

/** Codex's efforts, weakest first, each with the level that stands for it. */
const EFFORTS = new Map<string, Effort>([
  ['none', 1],
  ['minimal', 1],
  ['low', 1],
  ['medium', 2],
  ['high', 3],
  ['xhigh', 4],
  ['max', 5],
  ['ultra', 5],
  ['persistent', 5],
]);
const EFFORT_NAMES = { 1: 'low', 2: 'medium', 3: 'high', 4: 'xhigh', 5: 'max' } as const;

/** The spelling of no chosen effort, which has to replace an earlier spelling. */
export const DEFAULT_EFFORT = 'default';

/** The tier of a model's slug or display name. Variants such as `gpt-6-sol-mini` have none. */
export function tierOf(model: string): Tier | null {
  const family = /^gpt-[\d.]+[- ](\w+)$/.exec(model.toLowerCase())?.[1];
  return TIERS.find((tier) => FAMILIES[tier] === family) ?? null;
}

const versionOf = (model: string): string => /\d[\d.]*/.exec(model)?.[0] ?? '';
const compareVersions = (a: string, b: string): number => {
  const [left, right] = [a.split('.'), b.split('.')];
  return [0, 1, 2].map((i) => Number(left[i] ?? 0) - Number(right[i] ?? 0)).find((step) => step !== 0) ?? 0;
};

export function modelFor(tier: Tier, { overrides, offered }: Models): string {
  const family = (offered ?? []).filter((model) => tierOf(model) === tier);
  return overrides[tier] ?? family.sort((a, b) => compareVersions(versionOf(b), versionOf(a)))[0] ?? BUNDLED[tier];
}

/** Codex passes on any effort unchecked, so one that the model lacks becomes the nearest that it has, weaker first. */
export function effortFor(level: Effort, model: string | undefined, supported: string[] | undefined): string {
  const wanted = EFFORT_NAMES[level];
  // In Codex 0.177's own list, `max` begins with version 5.6.
  if (!supported) return level === 5 && model && compareVersions(versionOf(model), '5.6') < 0 ? 'xhigh' : wanted;
  const ladder = [...EFFORTS.keys()];
  const rung = ladder.indexOf(wanted) + 1;
  return [...ladder.slice(0, rung).reverse(), ...ladder.slice(rung)].find((name) => supported.includes(name)) ?? wanted;
}

export const modelChange = (model: string): IntentChange => ({ tier: tierOf(model), spelling: { model } });

export const effortChange = (effort: string): IntentChange => ({
  effort: EFFORTS.get(effort) ?? null,
  spelling: { effort },
});

export const modelSignal = (name: string, agent: AgentId): Signal => ({
  type: 'model',
  agent,
  name,
  tier: tierOf(name),
});
