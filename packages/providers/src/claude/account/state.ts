import { mkdirSync, rmSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import pRetry from 'p-retry';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import type { Home } from '../../cli.ts';
import { readJson } from '../json.ts';
import { statePath } from './login.ts';

const servers = v.nullish(v.record(v.string(), v.unknown()));
const ProjectState = v.looseObject({ mcpServers: servers });
const State = v.looseObject({ mcpServers: servers, projects: v.nullish(v.record(v.string(), ProjectState)) });

/** A home's .claude.json: who is signed in, what they have answered, and caches. The login's tokens are elsewhere. */
export type State = v.InferOutput<typeof State>;

/** The CLI's lock is a folder, held for the milliseconds of one write. One this old was left by a crash. */
const STALE_LOCK_MS = 10_000;
const LOCK_RETRY_MS = 25;

export const readState = (home: Home): State => readJson(State, statePath(home));

function takeLock(lock: string): void {
  const held = statSync(lock, { throwIfNoEntry: false });
  if (held && Date.now() - held.mtimeMs > STALE_LOCK_MS) rmSync(lock, { recursive: true, force: true });
  mkdirSync(lock);
}

/** Applies `edit`, which changes its argument, under the CLI's own lock. Writes nothing where it changes nothing. */
export async function editState(home: Home, edit: (state: State) => void): Promise<State> {
  const before = readState(home);
  const after = structuredClone(before);
  edit(after);
  if (isDeepStrictEqual(before, after)) return before;

  const lock = `${statePath(home)}.lock`;
  await pRetry(() => takeLock(lock), {
    retries: (2 * STALE_LOCK_MS) / LOCK_RETRY_MS,
    factor: 1,
    minTimeout: LOCK_RETRY_MS,
    shouldRetry: ({ error }) => (error as NodeJS.ErrnoException).code === 'EEXIST',
  });
  try {
    const state = readState(home);
    edit(state);
    writeFileAtomic.sync(statePath(home), JSON.stringify(state, null, 2), { mode: 0o600 });
    return state;
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
