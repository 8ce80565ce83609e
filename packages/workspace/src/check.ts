import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '@aiq/core/errors';
import type { CheckResult } from '@aiq/core/job/check';
import type { Sandbox } from '@aiq/core/sandbox';
import type { Env } from '@aiq/os/env';
import type { Bounds } from '@aiq/os/run-to-end';
import { runToEnd, withRealStreams } from '@aiq/os/run-to-end';
import { confinedShell } from './confined-shell.ts';

/** A test runner's closing summary fits, and it costs the agent about a thousand tokens. */
const OUTPUT_BYTES = 4096;
/** Colour codes can outweigh the text several times, and are removed last so that none is cut in two. */
const RAW_BYTES = 16 * OUTPUT_BYTES;

function lastText(raw: Buffer): string {
  const text = Buffer.from(stripVTControlCharacters(String(raw)).replaceAll('\0', ''));
  // The cut may fall inside a character.
  return String(text.subarray(-OUTPUT_BYTES)).replace(/^\uFFFD+/, '');
}

interface CheckRequest extends Pick<Bounds, 'cwd' | 'timeoutMs' | 'signal'> {
  command: string;
  env: Env;
  /** Gives the policy that confines the command, or null for none. If it throws, the command does not run. */
  sandbox?(): Promise<Sandbox | null>;
  /** Gets all that it prints on stdout. The result then has only stderr. */
  onStdout?(chunk: Buffer): void;
}

/** Runs a shell command, of which nothing outlives the check. Never rejects. */
export async function runCheck({ command, env, sandbox, onStdout, ...bounds }: CheckRequest): Promise<CheckResult> {
  const failed: CheckResult = { ok: false, exitCode: null, timedOut: false, output: '' };
  if (bounds.signal.aborted) return failed;
  if (command.includes('\0')) return { ...failed, output: 'could not start the check: it holds a NUL character' };
  let raw = Buffer.alloc(0);
  const keep = (chunk: Buffer) => {
    raw = Buffer.concat([raw, chunk]).subarray(-RAW_BYTES);
  };
  try {
    const policy = await sandbox?.();
    if (bounds.signal.aborted) return failed;
    const run = policy
      ? await confinedShell(command, env, policy)
      : { argv: ['/bin/sh', '-c', command], env, input: '' };
    const { code, signal, cut } = await runToEnd(withRealStreams(run.argv, run.env, onStdout ? 'apart' : 'merged'), {
      ...bounds,
      input: run.input,
      started: ({ stdout, stderr }) => [stdout.on('data', onStdout ?? keep), stderr.on('data', keep)],
    });
    const exitCode = cut ? null : code;
    if (signal && !cut) keep(Buffer.from(`\nThe check was ended by ${signal}.\n`));
    return { ok: exitCode === 0, exitCode, timedOut: cut === 'time', output: lastText(raw) };
  } catch (error) {
    return { ...failed, output: `could not start the check: ${messageOf(error)}` };
  }
}
