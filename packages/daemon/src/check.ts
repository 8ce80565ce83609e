import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Env } from '@aiq/providers/provider';
import { execa } from 'execa';

export type CheckResult = {
  ok: boolean;
  /** Null if the check was stopped or could not start. */
  exitCode: number | null;
  timedOut: boolean;
  output: string;
};

/** A test runner's closing summary fits, and it costs the agent about a thousand tokens. */
const OUTPUT_BYTES = 4096;
/** Colour codes can outweigh the text several times, and are removed last so that none is cut in two. */
const RAW_BYTES = 16 * OUTPUT_BYTES;
/** Time for a check that is being stopped to remove its containers and lock files. */
const TERM_GRACE_MS = 2000;
/** Time for the last output to arrive, when a background job keeps the pipe open. */
const DRAIN_MS = 500;

/**
 * Runs "$1" and writes its exit code to descriptor 3, a socket to the daemon. When the daemon's end closes, as it does
 * even on SIGKILL, the first line kills the group. cat gives the check a real pipe: Node's are sockets, on which
 * `>/dev/stderr` fails.
 */
const WRAPPER = `
{ trap '' TERM; read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
trap : TERM
{ trap : TERM; /bin/sh -c "$1" 3>&-; echo $? >&3; } 2>&1 | { trap '' TERM; command -p cat; }
`;

function lastText(raw: Buffer): string {
  const text = Buffer.from(stripVTControlCharacters(String(raw)).replaceAll('\0', ''));
  // The cut may fall inside a character.
  return String(text.subarray(-OUTPUT_BYTES)).replace(/^\uFFFD+/, '');
}

/** Runs a shell command in a process group of its own, of which nothing outlives the check. Never rejects. */
export async function runCheck(o: {
  command: string;
  cwd: string;
  env: Env;
  timeoutMs: number;
  signal: AbortSignal;
}): Promise<CheckResult> {
  const result: CheckResult = { ok: false, exitCode: null, timedOut: false, output: '' };
  if (o.signal.aborted) return result;
  if (o.command.includes('\0')) return { ...result, output: 'could not start the check: it holds a NUL character' };
  const child = execa('/bin/sh', ['-c', WRAPPER, 'sh', o.command], {
    cwd: o.cwd,
    env: o.env,
    extendEnv: false,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) return { ...result, output: `could not start the check: ${(await child).originalMessage}` };

  const lifeline = child.stdio[3] as Duplex;
  const timers: NodeJS.Timeout[] = [];
  let raw = Buffer.alloc(0);
  let isSettled = false;

  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      process.kill(-pid, signal);
    } catch {
      // The group has already ended.
    }
  };
  const finish = (): void => {
    signalGroup('SIGKILL');
    lifeline.destroy();
    child.stdout.destroy();
  };
  const stop = (timedOut: boolean): void => {
    if (isSettled) return;
    isSettled = true;
    result.timedOut = timedOut;
    signalGroup('SIGTERM');
    timers.push(setTimeout(finish, TERM_GRACE_MS));
  };
  const abort = (): void => stop(false);

  child.stdout.on('data', (chunk: Buffer) => {
    raw = Buffer.concat([raw, chunk]).subarray(-RAW_BYTES);
  });
  lifeline.once('data', (code: Buffer) => {
    if (!isSettled) result.exitCode = Number(String(code));
    isSettled = true;
    timers.push(setTimeout(finish, DRAIN_MS));
  });
  // With the wrapper gone, all output is written. What is left of the group holds neither pipe for long.
  child.once('exit', () => signalGroup('SIGKILL'));
  timers.push(setTimeout(stop, o.timeoutMs, true));
  o.signal.addEventListener('abort', abort);

  await child;
  timers.forEach(clearTimeout);
  o.signal.removeEventListener('abort', abort);
  return { ...result, ok: result.exitCode === 0, output: lastText(raw) };
}
