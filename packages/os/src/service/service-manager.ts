import { UserError } from '@aiq/core/errors';
import type { Env } from '../env.ts';
import { runTool } from '../tool.ts';

/** One data folder's service, in the terms of systemd or of launchd. */
export type ServiceManager = {
  /** Where the filled-in template belongs. */
  path: string;
  /** Relative to the templates' root. */
  template: string;
  /** The text for each {{placeholder}} of the template. */
  fields(launcher: string, variables: [string, string][]): Record<string, string>;
  /** Why the manager cannot be used, or null if it can. */
  unavailable(): Promise<string | null>;
  /** Starts the service from the file as it now is, and at each login. */
  load(): Promise<void>;
  /** Stops the service and has the manager forget it. `removeFile` is called at the point that the manager needs. */
  unload(removeFile: () => Promise<void>): Promise<void>;
  start(): Promise<void>;
  isActive(): Promise<boolean | null>;
  /** Whether the service outlives a logout; null where that is unknown or cannot be chosen. */
  lingers(): Promise<boolean | null>;
};

/** Longer than either manager waits for a daemon to stop. */
const TIMEOUT_MS = 45_000;

/** Runs a command that changes the service, and turns its failure into a sentence. */
export async function manage(argv: string[], env: Env): Promise<void> {
  const { failure } = await runTool(argv, env, { timeoutMs: TIMEOUT_MS });
  if (failure) throw new UserError(`\`${argv.join(' ')}\` failed: ${failure}`);
}
