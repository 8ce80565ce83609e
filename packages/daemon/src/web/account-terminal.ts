/** Runs `aiq account add` or `aiq account login` on a pty for the page. aiq passes the keys on, and keeps none of them. */
import { homedir } from 'node:os';
import { ACCOUNT_TERMINAL, accountCommand } from '@aiq/api/account-command';
import type { WebSocket } from 'ws';
import type { SiteParts } from './parts.ts';

/** The socket closes with the command's exit code as its reason. Closing it first ends the command. */
export async function serveAccountTerminal(parts: SiteParts, socket: WebSocket, query: URLSearchParams): Promise<void> {
  const { pool, userEnv } = parts.services;
  const args = accountCommand((name) => query.get(name) ?? '');
  const { spawn } = await import('node-pty');
  if (socket.readyState !== socket.OPEN) return;
  const { columns, rows } = ACCOUNT_TERMINAL;
  const options = { cols: columns, rows, cwd: homedir(), env: userEnv, name: 'xterm-256color', encoding: null };
  const pty = spawn(pool.paths.launcher, args, options);
  socket.send(JSON.stringify(ACCOUNT_TERMINAL));

  let running = true;
  pty.onData((data) => socket.send(data, { binary: true }));
  socket.on('message', (keys: Buffer) => running && pty.write(keys));
  socket.on('close', () => running && pty.kill());
  pty.onExit(({ exitCode, signal }) => {
    running = false;
    parts.operations.refresh();
    socket.close(1000, String(signal ? 128 + signal : exitCode));
  });
}
