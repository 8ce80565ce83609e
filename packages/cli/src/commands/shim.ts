import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openDatabase } from '@aiq/store/database';
import { writeLauncher } from '@aiq/store/launcher';
import { makePrivateDir, pathsFor } from '@aiq/store/paths';
import writeFileAtomic from 'write-file-atomic';
import { env } from '../context.ts';
import { SHELLS, START_UP } from '../everyday/shells.ts';
import { SHIMMED, shimScript, shimState, thisInstallation } from '../everyday/shims.ts';
import { print, shortPath } from '../output.ts';

const paths = pathsFor(env);

export function install(): void {
  // Fails under a Node that cannot load SQLite, which no shim may name.
  openDatabase(paths).close();
  writeLauncher(paths);
  makePrivateDir(paths.shims);
  for (const profile of SHIMMED) {
    writeFileAtomic.sync(join(paths.shims, profile.name), shimScript(profile, paths, thisInstallation()), {
      mode: 0o755,
    });
  }
  print(`Installed shims for ${SHIMMED.map(({ name }) => name).join(' and ')} in ${shortPath(paths.shims)}.`);
  if (shimState(paths, env).every(({ active }) => active)) {
    print('In a shell that is already open, `hash -r` makes it use them.');
    return;
  }
  const { file, line } = START_UP[SHELLS.find((shell) => shell === basename(env.SHELL ?? '')) ?? 'bash'];
  print(`To put them first on PATH, add this to the end of ${file} and open a new shell:`, `  ${line}`);
}

export function uninstall(): void {
  const installed = shimState(paths, env).filter((shim) => shim.installed);
  for (const { path } of installed) rmSync(path);
  if (existsSync(paths.shims) && readdirSync(paths.shims).length === 0) rmdirSync(paths.shims);
  if (installed.length === 0) print('No shims are installed.');
  else print('Removed the shims. In a shell that is already open, `hash -r` finds the real CLIs again.');
}

export const path = (): void => print(paths.shims);
