/** One unattended run of a CLI on an account, from its prompt to its answer. */

import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { messageOf, UserError } from '@aiq/core/errors';
import type { SignalOf } from '@aiq/core/signal';
import type { SpendingStop } from '@aiq/core/spending/verdict';
import type { Seat } from '@aiq/core/task/state';
import type { Env } from '@aiq/os/env';
import type { ProcessId } from '@aiq/os/process-identity';
import type { Bounds } from '@aiq/os/run-to-end';
import { runToEnd } from '@aiq/os/run-to-end';
import { rulesFor } from '@aiq/pool/carried-rules';
import { modelsFor } from '@aiq/pool/clis';
import type { Pool } from '@aiq/pool/pool';
import { requireAccount } from '@aiq/pool/pool';
import { sandboxFor } from '@aiq/pool/sandbox/policy';
import { unattendedCli } from '@aiq/pool/vetting';
import type { HeadlessRequest, HeadlessRun, RunOutput } from '@aiq/providers/headless';
import { providerOf } from '@aiq/providers/registry';
import { requireConfinement } from './confinement.ts';
import { customCommand, customRun, isProvider } from './custom-tool.ts';
import { deeper } from './environment.ts';
import type { GuardedRun } from './guard.ts';
import { guardRun } from './guard.ts';

/** Enough for a CLI's last error with its stack. */
const STDERR_CHARACTERS = 8192;

export type RunRequest = {
  env: Env;
  /** All that the work may run on. */
  tools: string[];
  /** The user named them, and so accepts that one cannot enforce another's rules. */
  named?: boolean;
} & Omit<HeadlessRequest, 'cli' | 'models' | 'sandbox' | 'carried'>;

/** The process that would do a run on a seat. Starts nothing, and throws if it could not start. */
export async function prepareRun(
  pool: Pool,
  seat: Seat,
  { env, tools, named, ...request }: RunRequest,
): Promise<HeadlessRun> {
  if (request.intent.permission === 'sandbox') await requireConfinement([seat.tool], env);
  if (!isProvider(seat.tool)) return customRun(customCommand(pool, seat.tool, request.cwd, env), env, request.prompt);
  const account = requireAccount(pool, seat.account);
  const [cli, models] = [unattendedCli(pool, account, env), modelsFor(pool, account)];
  const sandbox = await sandboxFor(pool, request.intent, { workspace: request.cwd, env });
  const { carried, lost } = rulesFor(pool, seat.tool, {
    sources: tools,
    cwd: request.cwd,
    env,
    intent: request.intent,
  });
  if (lost && !named) throw new UserError(`${lost}, so it is used only if --tool names it.`);
  return providerOf(seat.tool).headless.prepare({ ...request, sandbox, carried, cli, models });
}

export interface RunWatch extends Omit<Bounds, 'input' | 'started' | 'afterKill'> {
  mostBytes: number;
  started(root: ProcessId | null): void;
  hear(heard: RunOutput): void;
  /** Null for a custom tool, which has no account. */
  guard: Omit<GuardedRun, 'reader' | 'hear'> | null;
}

export interface RunEnd {
  answer: string | null;
  failure?: SignalOf<'turn-failed'>;
  code: number | null;
  /** Why aiq ended the run, if it did. */
  cut: 'time' | 'output' | 'asked' | null;
}

/** Returns once nothing of the run is left. Throws if it cannot start. */
export async function runHeadless(pool: Pool, run: HeadlessRun, watch: RunWatch): Promise<RunEnd> {
  const { mostBytes, hear, guard: guarded, ...bounds } = watch;
  const {
    reader,
    argv: [file = '', ...args],
  } = run;
  const env = deeper(run.env, pool.config.selection.max_depth);
  const [flood, halt] = [new AbortController(), new AbortController()];
  // The run is stopped first, since telling of it can fail.
  const stop = (verdict: SpendingStop) => [halt.abort(), guarded?.stop(verdict)];
  const guard = guarded && guardRun(pool, { ...guarded, reader, hear, stop });
  const take = guard?.take ?? hear;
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
    createInterface({ input: stdout }).on('line', (line) => take(reader.line(line, Date.now())));
    createInterface({ input: stderr }).on('line', (line) => {
      lastErrors = `${lastErrors}${line}\n`.slice(-STDERR_CHARACTERS);
      hear({ log: line });
    });
    watch.started(root);
  }

  const { code, cut } = await runToEnd(
    { file, args, env },
    {
      ...bounds,
      input: run.stdin,
      signal: AbortSignal.any([watch.signal, flood.signal, halt.signal]),
      // A new daemon clears up after the run, and goes on.
      afterKill: [pool.paths.launcher, 'daemon', 'start', '--revive'],
      started: follow,
    },
  ).finally(guard?.close);
  const exit = { code, stderr: lastErrors };
  const { answer, failure } = guard?.end(exit) ?? { ...reader.end(exit, Date.now()), failure: undefined };
  try {
    guard?.settle();
  } catch (error) {
    hear({ log: `aiq could not record the run's end: ${messageOf(error)}.` });
  }
  return { answer, failure, code, cut: flood.signal.aborted ? 'output' : cut };
}
