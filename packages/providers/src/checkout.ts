import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** A sandbox can leave an empty `.git` behind, which is no repository to git or to Codex. */
export const isCheckout = (dir: string): boolean =>
  existsSync(join(dir, '.git')) && (existsSync(join(dir, '.git/HEAD')) || statSync(join(dir, '.git')).isFile());
