import type { IntentChange } from '../../intent.ts';
import { changeIntent } from '../../intent.ts';
import type { Settings } from '../state.ts';

export function followIntent(settings: Settings, provider: string, change: IntentChange): void {
  settings.intent = changeIntent(settings.intent, provider, change);
}

export function changeSettings(settings: Settings, changes: Partial<Settings>): void {
  Object.assign(settings, changes);
}
