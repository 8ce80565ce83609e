/** One unattended run of a CLI on an account, from its prompt to its answer. */

import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Seat } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import type { ProcessId } from '@aiq/os/process-identity';
import type { Bounds } from '@aiq/os/run-to-end';
import { runToEnd } from '@aiq/os/run-to-end';
import { cliFor, modelsFor } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import { requireAccount } from '@aiq/pool/pool';
import type { HeadlessRequest, HeadlessRun, RunOutput } from '@aiq/providers/headless';
import { providerOf } from '@aiq/providers/registry';
import { customCommand, customRun, isProvider } from './custom-tool.ts';
import { deeper } from './environment.ts';

/** Enough for a CLI's last error with its stack. */
const STDERR_CHARACTERS = 8192;
/** Well under the time that a model takes to answer. */
const GLANCE_MS = 100;

export type RunRequest = { env: Env } & Omit<HeadlessRequest, 'cli' | 'models'>;

/** The process that would do a run on a seat. Starts nothing, and throws if it could not start. */
export async function prepareRun(pool: Pool, seat: Seat, { env, ...request }: RunRequest): Promise<HeadlessRun> {
  if (!isProvider(seat.tool)) return customRun(customCommand(pool, seat.tool, request.cwd, env), env, request.prompt);
  const account = requireAccount(pool, seat.account);
  const [cli, models] = [cliFor(pool, account, env), modelsFor(pool, account)];
  return providerOf(seat.tool).headless.prepare({ ...request, cli, models });
}

export interface RunWatch extends Omit<Bounds, 'input' | 'started' | 'afterKill'> {
  mostBytes: number;
  started(root: ProcessId | null): void;
  hear(heard: RunOutput): void;
}

export interface RunEnd {
  answer: string | null;
  code: number | null;
  /** Why aiq ended the run, if it did. */
  cut: 'time' | 'output' | 'asked' | null;
}

/** Returns once nothing of the run is left. Throws if it cannot start. */
export async function runHeadless(pool: Pool, run: HeadlessRun, watch: RunWatch): Promise<RunEnd> {
  const { mostBytes, hear, ...bounds } = watch;
  const {
    reader,
    argv: [file = '', ...args],
  } = run;
  const flood = new AbortController();
  let bytes = 0;
  let lastErrors = '';

  function follow({ stdout, stderr }: Record<'stdout' | 'stderr', Readable>, root: ProcessId | null): void {
    for (const stream of [stdout, stderr]) {
      stream.on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes <= mostBytes) return;
        flood.abort();
        stream.destroy();
      });
    }
    createInterface({ input: stdout }).on('line', (line) => hear(reader.line(line, Date.now())));
    createInterface({ input: stderr }).on('line', (line) => {
      lastErrors = `${lastErrors}${line}\n`.slice(-STDERR_CHARACTERS);
      hear({ log: line });
    });
    watch.started(root);
  }

  const env = deeper(run.env, pool.config.selection.max_depth);
  const glances = reader.glance && setInterval(() => hear(reader.glance?.(Date.now()) ?? {}), GLANCE_MS);
  const { code, cut } = await runToEnd(
    { file, args, env },
    {
      ...bounds,
      input: run.stdin,
      signal: AbortSignal.any([watch.signal, flood.signal]),
      // A new daemon clears up after the run, and goes on.
      afterKill: [pool.paths.launcher, 'daemon', 'start', '--revive'],
      started: follow,
    },
  ).finally(() => clearInterval(glances));
  const { answer, ...last } = reader.end({ code, stderr: lastErrors }, Date.now());
  hear(last);
  return { answer, code, cut: flood.signal.aborted ? 'output' : cut };
}
