import {
  type Effort,
  type Intent,
  type IntentChange,
  PERMISSIONS,
  type Permission,
  spellingFor,
  type Tier,
} from '@aiq/core/intent';
import type { AgentId, Signal } from '@aiq/core/signal';
import type { Models } from '../cli.ts';

const TIERS: readonly Tier[] = [0, 1, 2, 3];
const FAMILIES = ['fable', 'opus', 'sonnet', 'haiku'] as const;

export const EFFORTS = new Map<string, Effort>([
  ['low', 1],
  ['medium', 2],
  ['high', 3],
  ['xhigh', 4],
  ['max', 5],
]);

export const MODES = new Map<string, Permission>([
  ['plan', 'read-only'],
  ['manual', 'ask'],
  ['dontAsk', 'ask'],
  ['acceptEdits', 'edits'],
  ['auto', 'guarded'],
  ['bypassPermissions', 'bypass'],
]);

/** Auto mode has no sandbox, so it may be wider than another provider's `guarded`. Only its own spelling gives it. */
const MODE_OF: Record<Permission, string> = {
  'read-only': 'plan',
  ask: 'manual',
  edits: 'acceptEdits',
  guarded: 'acceptEdits',
  sandbox: 'acceptEdits',
  bypass: 'bypassPermissions',
};

/** The tier of an alias, a model id or a display name. */
export const tierOf = (model: string): Tier | null =>
  TIERS.find((tier) => model.toLowerCase().includes(FAMILIES[tier])) ?? null;

export const modelChange = (model: string): IntentChange => ({ tier: tierOf(model), spelling: { model } });

export const effortChange = (effort: string): IntentChange => ({
  effort: EFFORTS.get(effort) ?? null,
  spelling: { effort },
});

/** Hooks call the manual mode `default`. A mode that aiq does not know counts as `ask` on other providers. */
export function modeChange(name: string): IntentChange {
  const mode = name === 'default' ? 'manual' : name;
  return { permission: MODES.get(mode) ?? 'ask', spelling: { mode } };
}

const widthOf = (mode: string): number => PERMISSIONS.indexOf(MODES.get(mode) ?? 'ask');

export const isNarrower = (mode: string, than: string): boolean => widthOf(mode) < widthOf(than);

export function modeFor(intent: Intent): string | undefined {
  if (intent.permission === 'sandbox') return MODE_OF[intent.narrowedTo ?? 'sandbox'];
  return spellingFor(intent, 'claude').mode ?? (intent.permission === null ? undefined : MODE_OF[intent.permission]);
}

export const modelFor = (intent: Intent, models: Models): string | undefined =>
  spellingFor(intent, 'claude').model ??
  (intent.tier === null ? undefined : (models.overrides[intent.tier] ?? FAMILIES[intent.tier]));

/** The flags that make the CLI run as `intent` says. What the intent leaves open gets no flag. */
export function intentFlags(intent: Intent, models: Models): string[] {
  const model = modelFor(intent, models);
  const effort = spellingFor(intent, 'claude').effort ?? [...EFFORTS].find(([, level]) => level === intent.effort)?.[0];
  const mode = modeFor(intent);
  const flags = [...(model ? ['--model', model] : []), ...(effort ? ['--effort', effort] : [])];
  if (mode === 'bypassPermissions') flags.push('--dangerously-skip-permissions');
  else if (mode) flags.push('--permission-mode', mode);
  return flags;
}

export const modelSignal = (name: string, agent: AgentId): Signal => ({
  type: 'model',
  agent,
  name,
  tier: tierOf(name),
});
