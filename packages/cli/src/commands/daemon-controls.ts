import { existsSync, rmSync } from 'node:fs';
import { daemonStatus, FROZEN } from '@aiq/api/client';
import { ensureDaemon, stopDaemon } from '@aiq/api/daemon-control';
import { UserError } from '@aiq/core/errors';
import { count } from '@aiq/core/text';
import { lastingNode } from '@aiq/os/lasting-paths';
import { openDatabase } from '@aiq/store/database';
import { writeLauncher } from '@aiq/store/launcher';
import { installRoot, pathsFor } from '@aiq/store/paths';
import { listedSessions } from '@aiq/store/sessions';
import Database from 'better-sqlite3';
import { env, open } from '../context.ts';
import { print, printJson } from '../output.ts';

/** `revive` is a hook's start, which yields to a stop by the user that came in between. */
export async function start({ revive }: { revive?: boolean }): Promise<void> {
  const { paths } = open();
  if (revive && !existsSync(paths.pid)) return;
  const { pid } = await ensureDaemon(paths, env);
  print(`The daemon is running (pid ${pid}).`);
}

export async function restart(): Promise<void> {
  const { paths } = open();
  writeLauncher(paths);
  if (!(await stopDaemon(paths))) return print('The daemon is not running, and starts when it is needed.');
  print(`The daemon has restarted (pid ${(await ensureDaemon(paths, env)).pid}).`);
}

/** A launcher whose Node or aiq has gone calls this on the others that it finds. One that can load SQLite takes it over. */
export function repair(): void {
  new Database(':memory:').close();
  writeLauncher(pathsFor(env));
  print(`Hooks and the service now run ${installRoot()} with ${lastingNode()}.`);
}

export async function stop(): Promise<void> {
  const paths = pathsFor(env);
  const wasRunning = await stopDaemon(paths);
  rmSync(paths.pid, { force: true });
  print(wasRunning ? 'The daemon has stopped.' : 'The daemon is not running.');
  if (!wasRunning) return;
  const launches = listedSessions(openDatabase(paths)).flatMap(({ state }) => state.launch ?? []);
  if (launches.length > 0)
    print(`Until \`aiq daemon start\`, nothing moves or restarts its ${count(launches.length, 'agent')}.`);
  if (launches.some(({ meter }) => meter.guarded))
    print('Agents on an account that can bill, has a reserve or is nearly spent are held until then.');
}

export async function status({ json }: { json?: boolean }): Promise<void> {
  const answer = await daemonStatus(pathsFor(env));
  if (answer === 'frozen') throw new UserError(FROZEN);
  const found = answer === 'down' ? null : answer;
  if (json) printJson({ running: found !== null, pid: found?.pid ?? null, url: found?.url ?? null });
  else if (found)
    print(`The daemon is running (pid ${found.pid})${found.url ? `, with its dashboard at ${found.url}` : ''}.`);
  else print('The daemon is not running. `aiq daemon start` starts it.');
}
