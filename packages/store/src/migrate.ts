/** Brings a database that an earlier aiq wrote up to date. */

import { UserError } from '@aiq/core/errors';
import { SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { envWhere } from '@aiq/os/env';
import { LAUNCH_VARIABLE, sendSignal } from '@aiq/os/process-identity';
import type Database from 'better-sqlite3';
import { writeLauncher } from './launcher.ts';
import { daemonProcess, takeLock } from './lock.ts';
import type { Paths } from './paths.ts';

/** SQL, or a function for what SQL cannot say. */
export type Migration = string | ((database: Database.Database) => void);

/** A daemon stops within a few seconds, the time that it gives its milestones to end. */
const STOP_MS = 20 * SECOND;
const LOOK_MS = 50;

/**
 * Starts the daemon should this process die before the returned function is called. A command that runs inside a
 * milestone is ended with it when the old daemon stops, so the helper is an orphan, and carries no launch's token.
 */
function insureRestart({ launcher }: Paths): () => void {
  const script = 'exec 3<&0; (read -r _ <&3 || exec "$0" daemon start) &';
  const env = envWhere(process.env as Env, (name) => name !== LAUNCH_VARIABLE);
  const { stdin } = process
    .getBuiltinModule('node:child_process')
    .spawn('/bin/sh', ['-c', script, launcher], { env, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  return () => void stdin.on('error', () => {}).end('\n');
}

/**
 * Runs `work` while no daemon does, unless another process makes it needless meanwhile. A daemon of the earlier version
 * would go on writing the old format, so it is stopped and replaced. Its agents keep running.
 */
function withoutDaemon(paths: Paths, isNeeded: () => boolean, work: () => void): void {
  let dismissHelper: (() => void) | undefined;
  for (const since = Date.now(); isNeeded(); ) {
    const lock = takeLock(paths.lock, LOOK_MS);
    if (lock) {
      try {
        work();
      } finally {
        lock.release();
      }
      continue;
    }
    if (Date.now() - since > 2 * STOP_MS)
      throw new UserError(`A daemon of an earlier aiq still uses ${paths.database}. Run \`aiq daemon stop\` first.`);
    const running = daemonProcess(paths);
    // A daemon of this version writes its pid only once the database is up to date.
    if (!running || !isNeeded()) continue;
    if (!dismissHelper) {
      // A hook that finds the daemon gone must start this version.
      writeLauncher(paths);
      dismissHelper = insureRestart(paths);
      sendSignal(running.pid, 'SIGTERM');
    } else if (Date.now() - since > STOP_MS) sendSignal(running.pid, 'SIGKILL');
  }
  if (!dismissHelper) return;
  process.getBuiltinModule('node:child_process').spawnSync(paths.launcher, ['daemon', 'start'], { stdio: 'ignore' });
  dismissHelper();
}

export function migrate(database: Database.Database, paths: Paths, migrations: Migration[]): void {
  const version = () => Number(database.pragma('user_version', { simple: true }));
  const found = version();
  if (found > migrations.length)
    throw new UserError(`${paths.database} was written by a newer aiq, and is left as it is. Upgrade aiq to open it.`);
  if (found === migrations.length) return;
  const apply = database.transaction(() => {
    for (const step of migrations.slice(version())) typeof step === 'string' ? database.exec(step) : step(database);
    database.pragma(`user_version = ${migrations.length}`);
  }).immediate;
  if (found > 0) {
    withoutDaemon(paths, () => version() < migrations.length, apply);
    return;
  }
  // SQLite does not wait its turn for this switch, so first commands that start together take turns here.
  const turn = takeLock(`${paths.database}.lock`, STOP_MS);
  try {
    database.pragma('journal_mode = WAL');
  } finally {
    turn?.release();
  }
  apply();
}
