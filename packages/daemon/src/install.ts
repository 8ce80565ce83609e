import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeLauncher } from '@aiq/store/launcher';
import { installRoot, makePrivateDir, type Paths } from '@aiq/store/paths';
import writeFileAtomic from 'write-file-atomic';

/** Copies the hook scripts into the data folder, where their paths outlast upgrades and so stay trusted. */
export function installRuntime(paths: Paths): void {
  const source = join(installRoot(), 'hooks');
  for (const dir of [paths.hooks, paths.launches, paths.sessions]) makePrivateDir(dir);
  for (const name of readdirSync(source).filter((file) => file.endsWith('.sh'))) {
    writeFileAtomic.sync(join(paths.hooks, name), readFileSync(join(source, name)), { mode: 0o700, fsync: false });
  }
  writeLauncher(paths);
}
