/**
 * What a provider tells the shims and `aiq run`. It is on the path of every such launch, so like `Profile` it starts
 * no process and loads no heavy library.
 */

import type { QuotaWindow } from '@aiq/core/account';
import type { Intent, Tier } from '@aiq/core/intent';
import type { Env } from '@aiq/os/env';
import type { CommandLine } from '@aiq/os/supervise';
import type { Cli, Home, Models } from './cli.ts';

/** What a native command line is for. `tier` is that of the model that it names, if it names one. */
export type Invocation =
  /** Signing in or out, updating, help, version, settings: it runs in the user's ordinary home, with no account. */
  | { kind: 'plain' }
  /** It needs the terminal, or talks with its caller both ways, so it takes the place of aiq's process. */
  | { kind: 'interactive'; tier: Tier | null }
  /** It answers one request and exits. */
  | {
      kind: 'worker';
      tier: Tier | null;
      /** False where the CLI leaves stdin alone, or holds a dialogue on it. aiq then keeps no copy for a retry. */
      replaysStdin: boolean;
    };

/** One launch. Either `args` or `prompt` is the user's, never both. */
export interface EverydayRequest {
  /** The user's native arguments, which stay as they are and win over `intent`. Null for `aiq run auto`. */
  args: string[] | null;
  /** With null `args`: the first message, as one literal argument, whatever it starts with. */
  prompt: string | null;
  /** With null `args`: print the answer, and nothing else, on stdout and exit. It must work outside a git repository. */
  worker: boolean;
  /** What it leaves open gets no flag. */
  intent: Intent;
  models: Models;
  /** An earlier try of this worker, on this provider, was refused. */
  again?: boolean;
}

/** How a worker's process ended. Each text is its stream's start and, after a newline, its end, if it was long. */
export interface WorkerExit {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface WorkerOutcome {
  /** Set only where the vendor turned the account away. */
  refusal?: { cause: 'limit' | 'signed-out'; resetsAt?: number; scope?: QuotaWindow['scope'] };
  /** The CLI found no login, which a locked keychain also causes. Only a poll tells the two apart. */
  loginUnread?: boolean;
  /** True only where it is certain that the agent called no tool that could change anything. */
  untouched: boolean;
  /** Quota that came with the run's model responses. */
  reading?: { windows: QuotaWindow[]; canBill?: boolean };
}

/** Follows one try of one worker. */
export interface WorkerWatch {
  /** Variables that the try needs on top of its command's. */
  env?: Env;
  /**
   * Asked of each line of stdout, until it says no: could this still be part of a refusal? Such lines are held back,
   * and dropped if the worker is tried again. After the first no, output flows freely and there is no other try.
   */
  holds(line: string): boolean;
  /** Asked once, after the process has ended, however it ended. It does not throw. */
  outcome(exit: WorkerExit): WorkerOutcome | Promise<WorkerOutcome>;
}

/** Follows the quota of one try while it runs, which polls are too slow for where the account can bill. */
export interface WorkerMeter {
  /** Takes the place of the command's arguments, where only another output format tells of quota. */
  args?: string[];
  /** Comes with `args`, and is asked once after the end: the stdout that the caller's own arguments would have given. */
  answer?(): string;
  hear(line: string, stream: 'stdout' | 'stderr'): void;
  /** The newest reading, unless it came with the response that ends the run. It is asked often. */
  reading(): WorkerOutcome['reading'];
}

export interface Everyday {
  /** Arguments that usually mean a worker. A shim saves a start of Node when it guesses right from these. */
  workerWords?: string[];
  /** Never throws: arguments that the CLI will reject are the CLI's to reject. `piped` means no terminal. */
  classify(args: string[], piped: { stdin: boolean; stdout: boolean }): Invocation;
  /** The folders that the arguments open to the agent, as typed. Workspace rules apply to them too. */
  folders(args: string[]): string[];
  command(cli: Cli, request: EverydayRequest): CommandLine;
  /** Called just before a worker starts. Whatever has a path that starts with `scratch` is deleted afterwards. */
  watch(cli: Cli, command: CommandLine, where: { cwd: string; scratch: string }): WorkerWatch;
  /** Called just before a worker starts on an account that can bill. */
  meter?(cli: Cli, command: CommandLine): Promise<WorkerMeter>;
  /**
   * Gives `home` the trust that the user gave `cwd` in one of `siblings`. Absent where homes share it anyway.
   * Called only when a workspace changes its interactive account.
   */
  carryTrust?(home: Home, siblings: Home[], cwd: string): Promise<void>;
  /** Why the user's own settings would bill something other than the login in `cli.home`, if they would. */
  billingFault?(cli: Cli, args: string[], cwd: string): Promise<string | undefined>;
}
