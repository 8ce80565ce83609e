import type { Draft } from '../draft.ts';
import type { Counters } from '../state.ts';

export function takeNumber({ session }: Draft, kind: keyof Counters): number {
  const counters: Counters = session.counters;
  return ++counters[kind];
}

export function saveRestorePoint(draft: Draft, label: string): void {
  draft.effects.push({ type: 'restore-point', n: takeNumber(draft, 'restorePoints'), label });
}
