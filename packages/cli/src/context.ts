import type { Env } from '@aiq/os/env';
import { openPool, type Pool } from '@aiq/pool/pool';

export const env = { ...process.env } as Env;

/** Opens the user's data folder, and passes on what the config has to be warned of. */
export function open(): Pool {
  const pool = openPool(env);
  for (const warning of pool.warnings) process.stderr.write(`aiq: warning: ${warning}\n`);
  return pool;
}
