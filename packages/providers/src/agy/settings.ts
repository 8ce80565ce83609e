import { join } from 'node:path';
import type { Home } from '../cli.ts';
import { readSettings } from '../loose-json.ts';

export const settingsPath = (home: Home): string => join(home.dir, 'settings.json');

/** What the user's settings let the CLI pay with. Throws if they cannot be read. */
export function paymentOf(home: Home): { apiKey: boolean; credits: boolean } {
  const { modelProvider, useG1Credits } = readSettings(settingsPath(home));
  return { apiKey: modelProvider === 'gemini', credits: Boolean(useG1Credits) };
}
