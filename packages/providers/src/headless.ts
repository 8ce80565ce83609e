/** How the queue runs one milestone on a vendor's CLI: one process, a prompt on stdin, an answer at the end. */

import type { Intent } from '@aiq/core/intent';
import type { Sandbox } from '@aiq/core/sandbox';
import type { Signal } from '@aiq/core/signal';
import type { Env } from '@aiq/os/env';
import type { Cli, Models } from './cli.ts';
import type { Prohibition } from './prohibitions.ts';

export interface HeadlessRequest {
  cli: Cli;
  /** The workspace, which is the process's working directory. */
  cwd: string;
  /** An owner-only folder for this run's files (schemas, policies, a TMPDIR). It exists, and goes when the run ends. */
  dir: string;
  /**
   * Without bypass the agent may edit the workspace and run `check`, inside the vendor's sandbox where there is one,
   * and nothing may stop to ask. With bypass it may do anything, and with `read-only` it changes nothing.
   */
  intent: Intent;
  /** The policy that the intent asks for. Only a provider that can `confine` gets one. */
  sandbox?: Sandbox | null;
  /** Other providers' rules that this one `keeps`. */
  carried?: Prohibition[];
  models: Models;
  /** The task's `--until` command, a line of `sh`, which the agent must be allowed to run. */
  check: string | null;
  /** It already asks for a JSON answer in words, for the CLIs that cannot enforce `schema`. */
  prompt: string;
  /** A JSON Schema for the final answer: an object whose properties are all required, with no others. */
  schema: object;
  /** A conversation that an earlier run on this account reported, or null for a new one. */
  conversation: string | null;
}

/** What a piece of output, or the exit, tells. A field that is left out tells nothing. */
export interface RunOutput {
  /**
   * A `conversation` may have an empty `transcript`. Of `turn-failed` the last one counts: `limit` benches the account,
   * `signed-out` retires it, and `history` starts a new conversation. `answered` is given unless it is certain that the
   * agent called no tool. The guard needs `reading`, `request`, `model`, the subagents, and a `prompt` or `tool-start`
   * wherever another request follows.
   */
  signals?: Signal[];
  /** For people, in `aiq queue logs`: whole lines, without the last newline. The queue redacts secrets. */
  log?: string;
}

export interface HeadlessExit {
  /** Null when a signal ended the process. */
  code: number | null;
  /** Its end, or all of it. The queue has logged it already. */
  stderr: string;
  /** Of a worker, whose output may be no stream of events: its start and its end. */
  stdout?: string;
}

export interface HeadlessEnd extends RunOutput {
  /**
   * The agent's final answer as text, which the queue parses and validates. Null when the run failed, and then a
   * `turn-failed` among this or the earlier signals says why.
   */
  answer: string | null;
}

/** Follows one milestone or worker. It never throws, and output that it does not know gives no signal. */
export interface RunReader {
  /** The run takes further messages on its stdin. */
  dialogue?: boolean;
  /** One line of stdout, without its newline. */
  line(text: string, at: number): RunOutput;
  errorLine?(text: string): void;
  /** Whether the run's requests and quota come as signals. Where they do not, the guard has only polls. */
  tellsQuota?(): boolean;
  /** Called a few times a second, for a CLI that reports quota in its files and not in its output. Must be cheap. */
  glance?(at: number): RunOutput;
  /** Called once, after the last line, also when the queue itself stopped the run. */
  end(exit: HeadlessExit, at: number): HeadlessEnd;
}

export interface HeadlessRun {
  /** The executable and its arguments. The prompt is never among them, since other users can read arguments. */
  argv: string[];
  /** The whole environment. The queue adds its own `AIQ_` variables. */
  env: Env;
  /** Written to stdin, which is then closed. */
  stdin: string;
  reader: RunReader;
}

export interface Headless {
  /** Starts nothing that lasts. Throws a `UserError` for a request that this CLI cannot honour. */
  prepare(request: HeadlessRequest): Promise<HeadlessRun>;
}
