import { mkdirSync, rmSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { realPath, replaceFile } from '@aiq/os/files';
import * as v from 'valibot';
import type { Home } from '../../cli.ts';
import { readJson } from '../json.ts';
import { statePath } from './login.ts';

const State = v.looseObject({ projects: v.nullish(v.record(v.string(), v.looseObject({}))) });

/** A home's .claude.json: who is signed in, what they have answered, and caches. The login's tokens are elsewhere. */
export type State = v.InferOutput<typeof State>;

/** The CLI's lock is a folder, held for the milliseconds of one write. One this old was left by a crash. */
const STALE_LOCK_MS = 10_000;
const LOCK_RETRY_MS = 25;

export const readState = (home: Home): State => readJson(State, statePath(home));

const lockOf = (home: Home): string => `${statePath(home)}.lock`;

/** False while another process holds the lock. */
function takeLock(home: Home): boolean {
  const lock = lockOf(home);
  const held = statSync(lock, { throwIfNoEntry: false });
  if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) rmSync(lock, { recursive: true, force: true });
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

function useAndUnlock<T>(home: Home, use: (state: State) => T): T {
  try {
    return use(readState(home));
  } finally {
    rmSync(lockOf(home), { recursive: true, force: true });
  }
}

/** Call it with the lock held. */
export const writeState = (home: Home, state: State): void =>
  replaceFile(realPath(statePath(home)), JSON.stringify(state, null, 2), { flush: true });

/** For a caller that cannot await: it blocks while another process holds the lock. */
export function withLockedState(home: Home, use: (state: State) => void): void {
  while (!takeLock(home)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_RETRY_MS);
  useAndUnlock(home, use);
}

/** Applies `edit`, which changes its argument, under the CLI's own lock. Writes nothing where it changes nothing. */
export async function editState(home: Home, edit: (state: State) => void): Promise<State> {
  const before = readState(home);
  const after = structuredClone(before);
  edit(after);
  if (isDeepStrictEqual(before, after)) return before;

  while (!takeLock(home)) await new Promise((resolve) => setTimeout(resolve, LOCK_RETRY_MS));
  return useAndUnlock(home, (state) => {
    edit(state);
    writeState(home, state);
    return state;
  });
}
