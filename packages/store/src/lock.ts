import { statOf } from '@aiq/os/files';
import type { ProcessId } from '@aiq/os/process-identity';
import { commandOf, identify } from '@aiq/os/process-identity';
import { readRange } from '@aiq/os/tail';
import Database from 'better-sqlite3';
import type { Paths } from './paths.ts';

/** It is lost once its file has been removed, since another process can then lock a new one. */
export type Lock = { release(): void; isLost(): boolean };

/** Takes a lock that the system frees when this process dies, however it dies. Returns null if another process has it. */
export function takeLock(file: string, waitMs: number): Lock | null {
  const database = new Database(file, { timeout: waitMs });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    const inode = statOf(file)?.ino;
    return { release: () => database.close(), isLost: () => statOf(file)?.ino !== inode };
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

/** The process that the pid file names, if that is a daemon. */
export function daemonProcess(paths: Paths): ProcessId | null {
  const pid = Number(String(readRange(paths.pid, 0, 16)));
  return pid > 0 && pid !== process.pid && commandOf(pid).includes(' daemon run') ? identify(pid) : null;
}
