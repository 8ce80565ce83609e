import { resolve } from 'node:path';

export type Env = Record<string, string>;

type Inherited = Record<string, string | undefined>;

/** The user's home folder. `node:os` loads only without HOME, since it would cost every launch half a millisecond. */
export const userHome = (env: Inherited): string => env.HOME || process.getBuiltinModule('node:os').homedir();

export const expandHome = (path: string, env: Inherited): string =>
  resolve(path.replace(/^~(?=\/|$)/, () => userHome(env)));

export const envWhere = (env: Env, keeps: (name: string, value: string) => boolean): Env =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => keeps(name, value)));
