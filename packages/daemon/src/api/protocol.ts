/** The local API: one line of JSON each way, on a Unix socket in the owner-only data folder. */
import type { RefusalToken } from '@aiq/core/errors';

/** Raise it with any change that an older daemon would get wrong. A CLI that finds another version restarts the daemon. */
export const API_VERSION = 1;

/** Room for the largest task and an environment, however JSON escapes them. */
export const LARGEST_REQUEST = 16 * 1024 * 1024;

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
}
