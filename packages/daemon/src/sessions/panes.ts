/** aiq's own tmux server, with one tmux session and one pane for each aiq session. */

import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_TMUX, paneTarget, tmuxSession } from '@aiq/api/tmux-names';
import { refusal } from '@aiq/core/errors';
import { MINUTE, SECOND } from '@aiq/core/time';
import type { Env } from '@aiq/os/env';
import { findExecutable } from '@aiq/os/files';
import { sendSignal } from '@aiq/os/process-identity';
import { outsideService } from '@aiq/os/service/service';
import { rememberProgram } from '@aiq/pool/clis';
import { makePrivateDir, socketPath } from '@aiq/store/paths';
import { type Client, connect } from '@aiq/tmux/client';
import { literal } from '@aiq/tmux/quote';
import pRetry from 'p-retry';
import type { Services } from '../runtime/services.ts';
import type { Live } from './live.ts';
import { TMUX_CONFIG } from './tmux-config.ts';

export interface Pane {
  id: string;
  pid: number;
  dead: boolean;
  /** Null while it lives, and after a signal. */
  status: number | null;
  signalled: boolean;
  attached: boolean;
  /** When someone last attached or pressed a key. */
  attachedAt: number;
  /** Someone is attached, and has not left the keyboard for long. */
  userPresent: boolean;
}

export type Panes = ReturnType<typeof createPanes>;

const FORMAT =
  '#{session_name} #{pane_id} #{pane_pid} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} #{session_attached} #{session_activity} #{session_last_attached} #{@aiq_launch}';
/** People go to bed with the terminal open. One who has pressed no key for this long is away. */
const AWAY_AFTER_MS = 15 * MINUTE;

/** Panes inherit the server's environment, so it gets no more than it needs. */
const SERVER_VARIABLES = ['PATH', 'HOME', 'USER', 'LOGNAME', 'LANG', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];

export function createPanes({ pool, events, userEnv }: Services, onLost: () => void) {
  let connection: Promise<Client> | undefined;
  let closing = false;
  const socket = socketPath(pool.paths, 'tmux');

  function binary(env: Env = userEnv): string {
    const found = rememberProgram(pool, 'tmux', findExecutable('tmux', env), env);
    if (!found) throw refusal('no-binary', NO_TMUX);
    return found;
  }

  async function open(): Promise<Client> {
    const config = join(pool.paths.data, 'tmux.conf');
    writeFileSync(config, TMUX_CONFIG, { mode: 0o600 });
    const inherited = Object.entries(userEnv).filter(([name]) => SERVER_VARIABLES.includes(name));
    const options = {
      binary: binary(),
      socket,
      config,
      env: { ...Object.fromEntries(inherited), AIQ_HOOKS: pool.paths.hooks },
      session: 'daemon',
      startWith: outsideService(pool.env),
    };
    const client = await pRetry(() => connect(options), { retries: 2, minTimeout: 100 });
    void client.closed.then(() => {
      connection = undefined;
      if (!closing) onLost();
    });
    return client;
  }

  async function run(...argv: string[]): Promise<string[]> {
    if (closing) return new Promise(() => {});
    connection ??= open().catch((error) => {
      connection = undefined;
      throw error;
    });
    return (await connection).run(...argv);
  }

  /** Every session's pane, by the name of its tmux session. A pane that the user split off has no launch. */
  async function list(): Promise<Map<string, Pane>> {
    const panes = new Map<string, Pane>();
    for (const line of await run('list-panes', '-a', '-F', FORMAT)) {
      const [name = '', id = '', pid, dead, status, signal, attached, activity, lastAttached, launch] = line.split(' ');
      if (panes.has(name) && !launch) continue;
      const pane = { id, pid: Number(pid), dead: dead === '1', status: status ? Number(status) : null };
      // tmux counts a session's creation as activity too.
      const attachedAt = lastAttached ? Number(activity) * SECOND : 0;
      const userPresent = attached !== '0' && Date.now() - Number(activity) * SECOND < AWAY_AFTER_MS;
      panes.set(name, { ...pane, signalled: Boolean(signal), attached: attached !== '0', attachedAt, userPresent });
    }
    return panes;
  }

  // On SIGUSR1 a tmux server makes its socket again. Without one nobody could attach, and aiq would start a second server.
  events.on('pulse', async () => {
    if (!connection || existsSync(socket)) return;
    makePrivateDir(dirname(socket));
    const [pid] = await run('display-message', '-p', '#{pid}').catch(() => []);
    if (Number(pid) > 0) sendSignal(Number(pid), 'SIGUSR1');
  });

  const find = async ({ id }: Live): Promise<Pane | undefined> => (await list()).get(tmuxSession(id));

  return {
    binary,
    list,
    find,
    connect: () => run('display-message', '-p', ''),

    /** Runs `argv` in the session's pane, which must hold no agent, and makes that pane if need be. */
    async spawn(live: Live, token: string, argv: string[]): Promise<{ pane: string; pid: number }> {
      const name = tmuxSession(live.id);
      const old = await find(live);
      const { columns, rows } = live.spec.size;
      const size = ['-x', String(columns), '-y', String(rows)];
      const target = old?.id ?? paneTarget(live.id);
      // One batch, so that the pane has its token before its process can die.
      const [, , [answer = '']] = await Promise.all([
        old
          ? run('respawn-pane', '-k', '-t', target, ...argv)
          : run('new-session', '-d', '-s', name, '-c', literal(live.spec.cwd), ...size, ...argv),
        run('set-option', '-p', '-t', target, '@aiq_launch', token),
        run('display-message', '-p', '-t', target, '#{pane_id} #{pane_pid}'),
      ]);
      const [pane = '', pid] = answer.split(' ');
      return { pane, pid: Number(pid) };
    },

    /** The pane once tmux knows how its process died. */
    async afterDeath(live: Live): Promise<Pane | undefined> {
      for (let tries = 0; ; tries++) {
        const pane = await find(live);
        if (!pane || pane.status !== null || pane.signalled || tries === 5) return pane;
        // Debian's tmux 3.3a can miss a child's exit until another child exits.
        await run('run-shell', '-b', 'true');
        await sleep(10 * (tries + 1));
      }
    },

    screen: async (pane: Pane, history = 0): Promise<string> =>
      (await run('capture-pane', '-p', '-J', '-S', String(-history), '-t', pane.id)).join('\n'),

    setStatus: (id: string, text: string) => run('set-option', '-t', paneTarget(id), '@aiq_status', text),

    async kill(live: Live): Promise<void> {
      if (await find(live)) await run('kill-session', '-t', paneTarget(live.id));
    },

    /** Leaves the server to its sessions, or ends it if it has none. */
    async close(unused: boolean): Promise<void> {
      if (unused && existsSync(socket) && connection) await run('kill-server').catch(() => {});
      closing = true;
      await (await connection?.catch(() => undefined))?.close();
    },
  };
}
