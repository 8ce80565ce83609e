import { join } from 'node:path';
import { dig, peekSettings } from '../loose-json.ts';

/** A path under the `.gemini` folder of a home or a workspace. */
export const statePath = (dir: string, ...names: string[]): string => join(dir, '.gemini', ...names);

export const settingOf = (dir: string, path: string): unknown =>
  dig(peekSettings(statePath(dir, 'settings.json')), path);
