import { outsideAll } from '@aiq/providers/profiles';
import type { Env } from '@aiq/providers/provider';
import type { Paths } from '@aiq/store/paths';

/** Marks every process of a launch, and tells its hooks where to report. */
export const LAUNCH_VARIABLE = 'AIQ_LAUNCH';

/** These describe the shell or the terminal that a command was typed in, which a pane or a daemon has its own of. */
const OF_THE_TERMINAL = /^(TERM|TERM_PROGRAM(_VERSION)?|TMUX|TMUX_PANE|STY|WINDOW|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/;

export const portableEnv = (env: Env): Env =>
  Object.fromEntries(
    Object.entries(env).filter(
      ([name]) => name !== LAUNCH_VARIABLE && name !== 'AIQ_SERVICE' && !OF_THE_TERMINAL.test(name),
    ),
  );

/** A daemon that an agent or its hook starts must not pass for one of that agent's processes. */
export const daemonEnv = (paths: Paths, env: Env): Env => ({
  ...outsideAll(portableEnv(env)),
  AIQ_DATA_DIR: paths.data,
  AIQ_CONFIG: paths.config,
});
