import { execa } from 'execa';
import type { Env } from './env.ts';

export type ToolResult = {
  stdout: string;
  /** Undefined if it did not start, or a signal ended it. */
  exitCode: number | undefined;
  /** Why it failed, without its arguments, which may be secret. Null if it succeeded. */
  failure: string | null;
};

/** A system tool or notifier answers within a second or two, or is stuck. */
const TIMEOUT_MS = 15_000;
/** Enough of an error to recognise it in one line. */
const REASON_LENGTH = 300;
/** Time for the last output to be read after the exit. */
const DRAIN_MS = 500;

/** Runs a short-lived program with exactly this environment, for a bounded time. */
export async function runTool(
  [file = '', ...args]: string[],
  env: Env,
  { input = '', timeoutMs = TIMEOUT_MS } = {},
): Promise<ToolResult> {
  const child = execa(file, args, {
    env,
    extendEnv: false,
    input,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    reject: false,
  });
  // A background job that it started may hold the pipes for ever.
  child.once('exit', () => setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], DRAIN_MS).unref());
  const { failed, timedOut, code, signal, exitCode, stdout = '', stderr = '' } = await child;
  if (!failed || exitCode === 0) return { stdout, exitCode, failure: null };
  const reason = timedOut ? 'timed out' : stderr.trim().slice(-REASON_LENGTH) || (code ?? signal ?? `exit ${exitCode}`);
  return { stdout, exitCode, failure: reason };
}
