/** The environment of the daemon's own polls and notifications. */

import type { Env } from '@aiq/os/env';
import { envWhere } from '@aiq/os/env';
import type { Pool } from '@aiq/pool/pool';
import { daemonEnv } from '@aiq/runner/environment';

/** These say how to find programs and the desktop, which a user's command knows better than a service does. */
const OF_THE_DESKTOP = /^(PATH|\w*DISPLAY|DBUS_\w+|XDG_RUNTIME_DIR|WSL_DISTRO_NAME)$/i;
/** These say how to reach the network, which may hold for one session only. */
const OF_THE_NETWORK = /^(\w+_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|\w+_CA_BUNDLE)$/i;

export function createUserEnv({ paths, env }: Pool) {
  const userEnv = daemonEnv(paths, env);
  const networkOf = (from: Env) => envWhere(from, (name) => OF_THE_NETWORK.test(name));
  let ownNetwork = networkOf(userEnv);

  /** The network is that of the newest open session, else the daemon's own. */
  function followUser(session: Env | undefined): void {
    // A daemon that no service runs has the variables of whichever command started it, and other commands may lack them.
    if (session && !env.AIQ_SERVICE) ownNetwork = envWhere(ownNetwork, (name, value) => session[name] === value);
    const network = session ? networkOf(session) : ownNetwork;
    const desktop = envWhere(session ?? {}, (name) => OF_THE_DESKTOP.test(name));
    for (const name of Object.keys(networkOf(userEnv))) delete userEnv[name];
    Object.assign(userEnv, desktop, network);
  }

  /** The session that the user stops may be the one that started the daemon, so their command's network takes over. */
  function followCommand(command: Env): void {
    if (!env.AIQ_SERVICE) ownNetwork = networkOf(command);
  }

  return { userEnv, followUser, followCommand };
}
