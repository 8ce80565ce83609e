/** A vendor's CLI as a child of this process, which stands in for it towards the caller. */

import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { messageOf, refusal } from '@aiq/core/errors';
import type { CommandLine, Exit } from '@aiq/os/supervise';
import { exitOf, supervise } from '@aiq/os/supervise';
import type { WorkerWatch } from '@aiq/providers/everyday';
import type { HeadlessExit, RunOutput } from '@aiq/providers/headless';
import type { StdinCopy } from './stdin-copy.ts';
import { byLine, excerpt, gate, sieve } from './worker-output.ts';

const FORWARDED = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;
/** How long quiet output is awaited after the exit: a server that the agent left running may hold the pipes open. */
const STRAGGLER_MS = 200;
const WATCHDOG_DELAY_MS = 20;

/** Calls `handle` for these signals, in place of their usual effect, until the returned function is called. */
function trap(signals: readonly NodeJS.Signals[], handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of signals) process.on(signal, handle);
  return () => {
    for (const signal of signals) process.off(signal, handle);
  };
}

const cannotRun = (file: string) => (error: unknown) => {
  throw refusal('no-binary', `Cannot run ${file}: ${messageOf(error)}.`);
};

/** Runs the CLI on this process's own terminal or streams. */
export async function runAttached({ file, args, env }: CommandLine, started?: (pid: number) => void): Promise<Exit> {
  const child = spawn(file, args, { env, stdio: 'inherit' });
  const onTerminal = process.getBuiltinModule('node:tty').isatty(0);
  // A terminal sends its Ctrl-C and Ctrl-\ to the child by itself.
  const untrap = trap(FORWARDED, (signal) => (onTerminal && /INT|QUIT/.test(signal)) || child.kill(signal));
  if (child.pid) started?.(child.pid);
  return exitOf(child).catch(cannotRun(file)).finally(untrap);
}

/** Resolves once `bytes` are out of this process, with false if the reader has gone. */
export function writeOut(stream: 'stdout' | 'stderr', bytes: Buffer): Promise<boolean> {
  if (process[stream].listenerCount('error') === 0) process[stream].on('error', () => {});
  return new Promise((resolve) => process[stream].write(bytes, (error) => resolve(!error)));
}

/** Copies `source` out at the reader's pace, until it ends or is quiet after `exited`. */
function relay(
  source: Readable,
  stream: 'stdout' | 'stderr',
  pass: (chunk: Buffer) => Buffer | null,
  exited: Promise<unknown>,
): Promise<unknown> {
  let writing: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  source.on('data', (chunk: Buffer) => {
    const bytes = pass(chunk);
    if (!bytes) return;
    source.pause();
    writing = writeOut(stream, bytes).then((read) => {
      timer?.refresh();
      // The CLI then meets a closed pipe, as it would without aiq.
      return read ? source.resume() : source.destroy();
    });
  });
  const giveUp = () => setImmediate(() => source.isPaused() || source.destroy());
  const startTimer = () => {
    timer = setTimeout(giveUp, STRAGGLER_MS).unref();
  };
  exited.then(startTimer, () => source.destroy());
  return new Promise((resolve) => source.once('close', () => resolve(writing)));
}

export interface WorkerEnd extends Exit, Required<HeadlessExit> {
  /** The stdout that the caller has not seen, and whether it has seen any. */
  unseen: Buffer;
  seen: boolean;
  /** The caller sent a signal, so the worker is no longer wanted. */
  interrupted: boolean;
}

interface WorkerStreams {
  stdin: (() => StdinCopy) | null;
  scratch: string;
  /** Gets what the reader makes of each line. */
  take(output: RunOutput): void;
}

/** Runs one try of a worker. `stop` returns false if it has ended by itself. */
export function startWorker(
  { command, reader, holds, rewrite }: WorkerWatch,
  { stdin, scratch, take }: WorkerStreams,
): { ended: Promise<WorkerEnd>; stop(): boolean } {
  let interrupted = false;
  const untrap = trap([...FORWARDED, 'SIGTSTP', 'SIGCONT'], (signal) => {
    interrupted ||= !/TSTP|CONT|USR/.test(signal);
    // The system ignores Ctrl-Z for a group that has no terminal.
    run.signalGroup(signal === 'SIGTSTP' ? 'SIGSTOP' : signal);
    if (signal === 'SIGTSTP') process.kill(process.pid, 'SIGSTOP');
  });
  const afterKill = ['/bin/sh', '-c', 'rm -rf "$0" "$0".*', scratch];
  const run = supervise(command, { stdin: stdin ? 'pipe' : 'inherit', afterKill, watchdogDelayMs: WATCHDOG_DELAY_MS });
  const { child } = run;
  const exited = run.exited.catch(cannotRun(command.file));
  const unfeed = child.stdin && stdin?.().feed(child.stdin);

  const [stdout, stderr, door] = [excerpt(), excerpt(), gate(holds)];
  const events = sieve((line) => {
    take(reader.line(line, Date.now()));
    return rewrite?.takes(line) ?? false;
  });
  const hearErr = reader.errorLine && byLine(reader.errorLine);
  const passOut = (chunk: Buffer) => {
    stdout.add(chunk);
    const bytes = events.pass(chunk);
    return bytes.length > 0 ? door.pass(bytes) : null;
  };
  const passErr = (chunk: Buffer) => {
    stderr.add(chunk);
    hearErr?.(chunk);
    return chunk;
  };
  const relays = [
    child.stdout && relay(child.stdout, 'stdout', passOut, exited),
    child.stderr && relay(child.stderr, 'stderr', passErr, exited),
  ];
  let stopping: Promise<void> | undefined;
  const ended = exited
    .finally(async () => {
      await stopping;
      run.release();
      unfeed?.();
      untrap();
    })
    .then(async (exit) => {
      await Promise.all(relays);
      const torn = events.rest();
      const last = rewrite ? Buffer.from(rewrite.output()) : torn;
      const held = door.held();
      const unseen = Buffer.concat([held ?? Buffer.alloc(0), last]);
      return { ...exit, stdout: stdout.text(), stderr: stderr.text(), unseen, seen: held === null, interrupted };
    });
  return {
    ended,
    stop() {
      if (child.exitCode !== null || child.signalCode !== null) return false;
      stopping = run.end().catch(() => run.signalGroup('SIGKILL'));
      return true;
    },
  };
}
