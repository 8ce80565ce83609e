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
export function daemonEnv(paths: Paths, { AIQ_DEPTH: _depth, AIQ_HOOKS: _hooks, ...env }: Env): Env {
  return { ...outsideAll(portableEnv(env)), AIQ_DATA_DIR: paths.data, AIQ_CONFIG: paths.config };
}

/** These say how to find programs, the network and the desktop. The rest may be one project's secrets. */
const OF_THE_MACHINE =
  /^(PATH|\w+_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|\w+_CA_BUNDLE|\w*DISPLAY|DBUS_\w+|XDG_RUNTIME_DIR)$/i;

export const machineEnv = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => OF_THE_MACHINE.test(name)));
