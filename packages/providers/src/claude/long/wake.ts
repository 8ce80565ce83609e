import { existsSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalFifo } from '@aiq/os/fifo';
import writeFileAtomic from 'write-file-atomic';

/** A listener takes a message in milliseconds, but a CLI that has just started may not have run it yet. */
const TAKE_MS = 2000;
const CHECK_MS = 10;

async function taken(message: string, deadline: number): Promise<boolean> {
  while (existsSync(message) && performance.now() < deadline) await sleep(CHECK_MS);
  return !existsSync(message);
}

/** Hands `text` to hooks/listen.sh in the launch's folder. When it throws, the text will never be delivered. */
export async function wake(dir: string, text: string, takeMs = TAKE_MS): Promise<void> {
  const message = join(dir, 'wake.txt');
  const deadline = performance.now() + takeMs;
  const failure = new Error('Cannot wake Claude Code: no hook is listening.');
  // An earlier message goes first.
  while (existsSync(message)) if (!(await taken(message, deadline))) throw failure;
  writeFileAtomic.sync(message, text, { mode: 0o600, fsync: false });
  signalFifo(join(dir, 'bell'));
  if (await taken(message, deadline)) return;
  try {
    unlinkSync(message);
  } catch {
    // A listener took it at the last moment.
    return;
  }
  throw failure;
}
