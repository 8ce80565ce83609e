/** Runs a supervised process for a bounded time, and leaves nothing of it behind. */

import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Grace } from './end-processes.ts';
import type { Env } from './env.ts';
import type { ProcessId } from './process-identity.ts';
import type { CommandLine, Exit, Supervision } from './supervise.ts';
import { supervise } from './supervise.ts';

export interface Bounds extends Pick<Supervision, 'token' | 'afterKill'> {
  cwd: string;
  /** All of its stdin. It need not read it. */
  input: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** For its commands, when it is cut short. */
  grace?: Grace;
  started(streams: { stdout: Readable; stderr: Readable }, root: ProcessId | null): void;
}

/** Time for the last output to arrive, when a job that was left running keeps a pipe open. */
const DRAIN_MS = 300;

/**
 * Becomes "$@", with a file and real pipes as its streams. Node's are sockets, on which a script's `cat /dev/stdin` and
 * `>/dev/stderr` fail. The copiers outlast a SIGTERM, so that no last word is lost. With `$0` at 1, both streams are one.
 * The TMPDIR of a saved environment may be gone by night.
 */
const REAL_STREAMS = `
aiq_dir=$(command -p mktemp -d 2>/dev/null || command -p mktemp -d /tmp/aiq.XXXXXX) &&
  command -p mkfifo "$aiq_dir/1" "$aiq_dir/2" && command -p cat >"$aiq_dir/0" || exit
(trap '' TERM; command -p cat "$aiq_dir/1" & [ "$0" = 1 ] || command -p cat "$aiq_dir/2" >&2 &)
exec <"$aiq_dir/0" >"$aiq_dir/1" 2>"$aiq_dir/$0"
command -p rm -r "$aiq_dir"
exec "$@"
`;

/** The command line for a user's own script or program. */
export const withRealStreams = (argv: string[], env: Env, stderr: 'apart' | 'merged'): CommandLine => ({
  file: '/bin/sh',
  args: ['-c', REAL_STREAMS, stderr === 'merged' ? '1' : '2', ...argv],
  env,
});

/** `cut` says why the process was ended, if it was. Throws if it cannot start. */
export async function runToEnd(command: CommandLine, bounds: Bounds): Promise<Exit & { cut: 'time' | 'asked' | null }> {
  const { input, timeoutMs, signal, grace, started, ...how } = bounds;
  const run = supervise(command, { ...how, stdin: 'pipe' });
  const { stdin, stdout, stderr, pid } = run.child;
  if (!pid || !stdin || !stdout || !stderr) {
    const code = await run.exited.catch((error: NodeJS.ErrnoException) => error.code);
    throw new Error(`${command.file} could not start in ${how.cwd} (${code})`);
  }
  const closed = once(run.child, 'close').catch(() => {});

  let cut: 'time' | 'asked' | null = null;
  let ending: Promise<void> | undefined;
  let onCut = () => {};
  function cutShort(why: 'time' | 'asked'): void {
    cut ??= why;
    // At once, since an agent's next request may be the paid one.
    ending ??= run.end(grace);
    onCut();
  }
  const abort = () => cutShort('asked');
  const timer = setTimeout(cutShort, timeoutMs, 'time');
  signal.addEventListener('abort', abort);
  try {
    started({ stdout, stderr }, run.family.root);
    stdin.on('error', () => {}).end(input);
    await Promise.race([run.exited, new Promise<void>((resolve) => (onCut = resolve))]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
    await (ending ?? run.end());
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    run.signalGroup('SIGKILL');
    run.release();
    for (const stream of [stdout, stderr]) stream.destroy();
  }
  return { code: run.child.exitCode, signal: run.child.signalCode, cut };
}
