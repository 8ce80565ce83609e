import type { Env } from '@aiq/os/env';
import { envWhere } from '@aiq/os/env';

/** Names a file to which the CLI appends an event for its first answer and for each failed request. */
export const DIAGNOSTICS = 'CLAUDE_CODE_DIAGNOSTICS_FILE';
export const DIAGNOSTICS_SUFFIX = '.aiq-diagnostics';

/** A CLI that a worker starts must not write to that worker's file. */
export const withoutDiagnostics = (env: Env): Env =>
  envWhere(env, (name, value) => name !== DIAGNOSTICS || !value.endsWith(DIAGNOSTICS_SUFFIX));
