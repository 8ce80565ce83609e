/** The local API: one line of JSON each way, on a Unix socket in the owner-only data folder. */
import type { RefusalToken } from '@aiq/core/errors';

/** Raise it with any change that an older daemon would get wrong. A CLI that finds another version restarts the daemon. */
export const API_VERSION = 2;

/** Room for the largest task and an environment, however JSON escapes them. */
export const LARGEST_REQUEST = 16 * 1024 * 1024;

/** About a quarter of a million tokens, which is more than a fresh context can work with. */
export const LARGEST_TASK = 1024 * 1024;
/** The vendors cut what a hook hands to an agent at about 10,000 characters. */
export const LARGEST_MESSAGE = 8000;

/** While it works on a request the daemon sends a space this often, so that a caller can tell slow from frozen. */
export const SIGN_OF_LIFE_MS = 1000;

export interface Request {
  version: number;
  operation: string;
  input: unknown;
}

export type Response = { result: unknown } | { error: string; token?: RefusalToken | undefined };

/** `daemon.status` and `daemon.stop` answer every version, so that any CLI can replace any daemon. */
export interface DaemonStatus {
  version: number;
  pid: number;
  url: string | null;
  /** What the daemon keeps failing to do, and why. */
  trouble: string | null;
}

/** Of one batch. Each has a worktree and a CLI of its own. */
export const MOST_JOBS = 64;
