import { join } from 'node:path';
import { readSettings } from '../gemini/settings.ts';
import type { Home } from '../provider.ts';

export const settingsPath = (home: Home): string => join(home.dir, 'settings.json');

/** What the user's settings let the CLI pay with. Throws if they cannot be read. */
export function paymentOf(home: Home): { apiKey: boolean; credits: boolean } {
  const { modelProvider, useG1Credits } = readSettings(settingsPath(home));
  return { apiKey: modelProvider === 'gemini', credits: Boolean(useG1Credits) };
}
