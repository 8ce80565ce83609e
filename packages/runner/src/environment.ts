import { refusal } from '@aiq/core/errors';
import type { Env } from '@aiq/os/env';
import { envWhere } from '@aiq/os/env';
import { lastingSearchPath } from '@aiq/os/lasting-paths';
import { LAUNCH_VARIABLE } from '@aiq/os/process-identity';
import { outsideAll } from '@aiq/providers/profiles';
import type { Paths } from '@aiq/store/paths';

/** These describe the shell or the terminal that a command was typed in, which a pane or a daemon has its own of. */
const OF_THE_TERMINAL = /^(TERM|TERM_PROGRAM(_VERSION)?|TMUX|TMUX_PANE|STY|WINDOW|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/;

/** `env` for work that outlasts the command, its terminal and a reboot. */
export const portableEnv = (env: Env): Env => ({
  ...envWhere(env, (name) => name !== LAUNCH_VARIABLE && name !== 'AIQ_SERVICE' && !OF_THE_TERMINAL.test(name)),
  ...(env.PATH && { PATH: lastingSearchPath(env.PATH) }),
});

/** A daemon that an agent or its hook starts must not pass for one of that agent's processes. */
export function daemonEnv(paths: Paths, { AIQ_DEPTH: _depth, AIQ_HOOKS: _hooks, ...env }: Env): Env {
  return { ...outsideAll(portableEnv(env)), AIQ_DATA_DIR: paths.data, AIQ_CONFIG: paths.config };
}

/** How many launches by aiq lie between the user and this process. */
export const depthOf = (env: Env): number => (/^\d+$/.test(env.AIQ_DEPTH ?? '') ? Number(env.AIQ_DEPTH) : 0);

/** `env` for something that aiq starts. Throws if that would be deeper than `maxDepth`. */
export function deeper(env: Env, maxDepth: number): Env {
  const depth = depthOf(env);
  if (depth < maxDepth) return { ...env, AIQ_DEPTH: String(depth + 1) };
  throw refusal(
    'max-depth',
    `This agent is ${depth} launches deep, so it may not start another. selection.max_depth sets the limit.`,
  );
}
