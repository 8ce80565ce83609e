/** A session's pane over a WebSocket: an ordinary tmux client on a pty that is always as large as the pane. */
import { randomUUID } from 'node:crypto';
import { paneTarget } from '@aiq/api/tmux-names';
import { UserError } from '@aiq/core/errors';
import { socketPath } from '@aiq/store/paths';
import type { WebSocket } from 'ws';
import type { SiteParts } from './parts.ts';

/** A page that is this far behind has stopped reading. It gets the whole screen again when it reconnects. */
const LARGEST_BACKLOG = 4 * 1024 * 1024;
const FOCUS_OUT = '\x1b[O';

/**
 * A watcher attaches to a tmux session of its own that shares the window. The agent's session then does not count as
 * attended, which would keep the daemon from moving it away from a dialog.
 */
function watchCommands(id: string, name: string): string[] {
  const target = `=${name}:`;
  return [
    ['new-session', '-d', '-s', name, '-t', paneTarget(id)],
    ['set-option', '-t', target, 'status', 'off'],
    ['attach-session', '-f', 'read-only,ignore-size', '-t', target],
    ['set-option', '-t', target, 'destroy-unattached', 'on'],
  ].flatMap((command, index) => (index === 0 ? command : [';', ...command]));
}

export async function serveTerminal(parts: SiteParts, socket: WebSocket, id: string, control: boolean): Promise<void> {
  const { pool, events, userEnv } = parts.services;
  const noPane = new UserError('The session has no pane at the moment.');
  const binary = parts.tmuxOf(id);
  if (!binary) throw noPane;
  const server = ['-u', '-N', '-S', socketPath(pool.paths, 'tmux')];
  const env = { PATH: userEnv.PATH ?? '', TERM: 'xterm-256color' };
  const tmux = (...args: string[]) => parts.runTool([binary, ...server, ...args], env);

  async function measure(): Promise<{ columns: number; rows: number } | null> {
    const { stdout } = await tmux('display-message', '-p', '-t', paneTarget(id), '#{window_width} #{window_height}');
    const [columns, rows] = stdout.split(' ').map(Number);
    // The session's own status line takes a row.
    return columns && rows ? { columns, rows: rows + Number(control) } : null;
  }

  /** Scrolling up puts the pane in copy mode, where it shows nothing new. A watcher has no key to leave that. */
  const leaveCopyMode = () =>
    tmux('if-shell', '-F', '-t', paneTarget(id), '#{?session_attached,,1}', `copy-mode -q -t '${paneTarget(id)}'`);

  const { spawn } = await import('node-pty');
  if (!control) await leaveCopyMode();
  let size = await measure();
  if (!size) throw noPane;
  if (socket.readyState !== socket.OPEN) return;
  const watcher = `watch-${randomUUID()}`;
  const commands = control ? ['attach-session', '-f', 'ignore-size', '-t', paneTarget(id)] : watchCommands(id, watcher);
  const options = { cols: size.columns, rows: size.rows, cwd: '/', env, name: env.TERM, encoding: null };
  const pty = spawn(binary, [...server, '-T', 'RGB', ...commands], options);
  socket.send(JSON.stringify(size));

  let running = true;
  let drawn = false;
  let redrawn = false;
  pty.onData((data) => {
    // tmux takes a new client to have the focus, and tells the agent so.
    if (!drawn && !control) pty.write(FOCUS_OUT);
    drawn = redrawn = true;
    if (socket.bufferedAmount > LARGEST_BACKLOG) socket.terminate();
    else socket.send(data, { binary: true });
  });
  if (control) socket.on('message', (keys: Buffer) => running && pty.write(keys));

  /** Someone's own terminal may resize the pane, which redraws it. */
  async function follow(): Promise<void> {
    if (!parts.tmuxOf(id)) return socket.close();
    if (!redrawn) return;
    redrawn = false;
    if (!control) await leaveCopyMode();
    const next = await measure();
    if (!running || !next || (next.columns === size?.columns && next.rows === size.rows)) return;
    size = next;
    socket.send(JSON.stringify(size));
    pty.resize(size.columns, size.rows);
  }
  events.on('pulse', follow);
  socket.on('close', () => running && pty.kill());
  pty.onExit(() => {
    running = false;
    events.off('pulse', follow);
    socket.close();
    // A client that ends before it has attached leaves its session behind.
    void (control ? leaveCopyMode() : tmux('kill-session', '-t', `=${watcher}:`));
  });
}
