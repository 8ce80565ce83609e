import { dirname } from 'node:path';
import { isCheckout } from '@aiq/os/checkout';
import { realPath } from '@aiq/os/files';

/** The git checkout around `cwd`, else `cwd`. */
export function workspaceOf(cwd: string): string {
  const start = realPath(cwd);
  for (let dir = start; ; dir = dirname(dir)) {
    if (isCheckout(dir)) return dir;
    if (dir === dirname(dir)) return start;
  }
}
