import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@aiq/core/errors';
import { expandHome } from '@aiq/os/env';

type Env = Record<string, string | undefined>;

/** Where everything of one data folder lives. hooks/common.sh knows `launches`, `pid` and `launcher` too. */
export interface Paths {
  data: string;
  isDefaultData: boolean;
  config: string;
  database: string;
  sessions: string;
  launches: string;
  /** The files of workers and interactive launches. */
  scratch: string;
  hooks: string;
  logs: string;
  shims: string;
  worktrees: string;
  pid: string;
  /** The running daemon holds it. */
  lock: string;
  /** Runs this installation of aiq on this data folder, from any environment. */
  launcher: string;
}

export function pathsFor(env: Env): Paths {
  const defaultData = expandHome(`${env.XDG_DATA_HOME || '~/.local/share'}/aiq`, env);
  const data = env.AIQ_DATA_DIR ? expandHome(env.AIQ_DATA_DIR, env) : defaultData;
  return {
    data,
    isDefaultData: data === defaultData,
    config: expandHome(env.AIQ_CONFIG || `${env.XDG_CONFIG_HOME || '~/.config'}/aiq/config.toml`, env),
    database: join(data, 'aiq.db'),
    sessions: join(data, 'sessions'),
    launches: join(data, 'launches'),
    scratch: join(data, 'workers'),
    hooks: join(data, 'hooks'),
    logs: join(data, 'logs'),
    shims: join(data, 'shims'),
    worktrees: join(data, 'worktrees'),
    pid: join(data, 'daemon.pid'),
    lock: join(data, 'daemon.lock'),
    launcher: join(data, 'bin', 'aiq'),
  };
}

export function makePrivateDir(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** macOS allows 104 bytes in a socket's path, and tmux appends ".lock". */
const LONGEST_SOCKET = 96;

/** A socket in the data folder, or in a private folder named after it where that path would be too long. */
export function socketPath({ data }: Paths, name: 'daemon' | 'tmux'): string {
  const real = realpathSync(makePrivateDir(data));
  if (Buffer.byteLength(join(real, 'daemon.sock')) <= LONGEST_SOCKET) return join(real, `${name}.sock`);
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(real).digest('hex').slice(0, 16);
  const dir = makePrivateDir(`/tmp/aiq-${process.getuid?.()}-${digest}`);
  const stats = lstatSync(dir);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077) {
    throw new UserError(`${dir} is not private to you, so aiq cannot keep its sockets there. Remove it.`);
  }
  return join(dir, `${name}.sock`);
}

/** The folder of this installation. Every entry point is one folder below it. */
export const installRoot = (): string => dirname(dirname(realpathSync(process.argv[1] ?? '')));
