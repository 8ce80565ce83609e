/** Earlier releases of aiq, built from this repository's history. */

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';
import { ROOT } from './checkout.ts';

/** The commit that released each format of the database. */
export const RELEASES = { 1: 'c8b68d8' };

/** False in a copy of the sources that came without its history. */
export const hasCommit = (commit: string): boolean =>
  spawnSync('git', ['cat-file', '-e', commit], { cwd: ROOT }).status === 0;

/** Builds that commit against this checkout's libraries, and returns its entry. */
export function buildRelease(w: World, commit: string): string {
  const folder = join(w.root, 'releases', commit);
  mkdirSync(folder, { recursive: true });
  execFileSync('sh', ['-c', 'git archive "$0" | tar -xC "$1"', commit, folder], { cwd: ROOT });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  // A library that aiq has dropped since is still there as a dependency of others.
  symlinkSync(join(ROOT, 'node_modules/.pnpm/node_modules'), join(folder, '../node_modules'));
  execFileSync(process.execPath, [join(folder, 'scripts/bundle.mjs')]);
  return join(folder, 'bin/aiq.cjs');
}

/** Makes `aiq` in the world mean this entry. */
export const useAiq = (w: World, entry: string, node = process.execPath): string =>
  write(join(w.root, 'bin/aiq'), `#!/bin/sh\nexec '${node}' '${entry}' "$@"\n`, 0o755);
