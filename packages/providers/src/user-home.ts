import type { Env } from './provider.ts';

/** The user's home folder. `node:os` loads only without HOME, since it would cost every launch half a millisecond. */
export const userHome = (env: Env): string => env.HOME || process.getBuiltinModule('node:os').homedir();
