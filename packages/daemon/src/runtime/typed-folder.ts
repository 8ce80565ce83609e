import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { refusal } from '@aiq/core/errors';
import { type Env, expandHome } from '@aiq/os/env';

/** The folder that the user means by `dir`, which is absolute or starts with `~`. */
export function typedFolder(dir: string, env: Env): string {
  if (!isAbsolute(dir) && !/^~(\/|$)/.test(dir)) throw refusal('bad-flags', `"${dir}" is not an absolute path.`);
  const folder = expandHome(dir, env);
  try {
    if (statSync(folder).isDirectory()) return folder;
  } catch {
    // Whatever keeps it from being read, the remedy is the same.
  }
  throw refusal('bad-flags', `There is no folder ${folder}.`);
}
