import type { Intent, Tier } from '@aiq/core/intent';
import type { Models } from '../cli.ts';

/** The CLI's aliases for its newest model of each family. */
const ALIASES: Record<Tier, string> = { 0: 'pro', 1: 'pro', 2: 'flash', 3: 'flash-lite' };

/** The CLI has no flag for effort. */
export const modelArgs = ({ tier }: Intent, { overrides }: Models): string[] =>
  tier === null ? [] : [`--model=${overrides[tier] ?? ALIASES[tier]}`];

export function tierOf(model: string): Tier | null {
  if (model.includes('flash')) return model.includes('flash-lite') ? 3 : 2;
  return /\bpro\b/.test(model) ? 1 : null;
}
