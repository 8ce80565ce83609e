import type { Effort, Intent } from '@aiq/core/intent';
import type { Models } from '../cli.ts';
import { hasFlag } from '../flag-values.ts';

export const BYPASS = '--dangerously-skip-permissions';

const EFFORTS: Record<Effort, string> = { 1: 'low', 2: 'medium', 3: 'high', 4: 'high', 5: 'high' };

/** The CLI has no aliases for its model families, so a tier picks a model only through the config. */
export function modelArgs({ tier, effort }: Intent, { overrides }: Models, native: string[] = []): string[] {
  const model = tier === null ? undefined : overrides[tier];
  return [
    ...(model && !hasFlag(native, '--model') ? ['--model', model] : []),
    ...(effort && !hasFlag(native, '--effort') ? ['--effort', EFFORTS[effort]] : []),
  ];
}
