/**
 * What a provider tells the shims and `aiq run`. It is on the path of every such launch, so like `Profile` it starts
 * no process and loads no heavy library.
 */

import type { Intent, Tier } from '@aiq/core/intent';
import type { Limit, Reading } from '@aiq/core/signal';
import type { CommandLine } from '@aiq/os/supervise';
import type { Cli, Home, Models } from './cli.ts';
import type { RunReader } from './headless.ts';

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

/** Follows one try of one worker. */
export interface WorkerWatch {
  /** The command with what it needs to be followed. */
  command: CommandLine;
  reader: RunReader;
  /**
   * Asked of each line of stdout, until it says no: could this still be part of a refusal? Such lines are held back,
   * and dropped if the worker is tried again. After the first no, output flows freely and there is no other try.
   */
  holds(line: string): boolean;
  /** Where `command` prints another format than the caller asked for. */
  rewrite?: {
    /** Asked of each line of JSON. One that it takes does not reach the caller. */
    takes(line: string): boolean;
    /** Asked once, after the end: what the caller's own arguments would have printed. */
    output(): string;
  };
}

/** Whatever has a path that starts with `scratch` is aiq's, and is deleted after the launch. */
export interface LaunchPlace {
  cwd: string;
  scratch: string;
}

/** How an interactive launch tells of its quota, with no daemon and no request. */
export interface QuotaReports {
  command?(cli: Cli, command: CommandLine, place: LaunchPlace & { hooksDir: string }): Promise<CommandLine>;
  /** What has come since `since`, also once the launch has ended. `siblings` are the provider's other homes. */
  read(home: Home, siblings: Home[], launch: { scratch: string; startedAt: number; since: number }): Reading[];
  /** The limit that stopped the launch's last turn, if that was after `since`. A reading need not show it. */
  limit?(launch: { scratch: string; since: number }): (Limit & { at: number }) | undefined;
}

export interface Everyday {
  /** Arguments that usually mean a worker. A shim saves a start of Node when it guesses right from these. */
  workerWords?: string[];
  /** The arguments that go on with the folder's latest conversation. */
  continueArgs?: string[];
  /** Never throws: arguments that the CLI will reject are the CLI's to reject. `piped` means no terminal. */
  classify(args: string[], piped: { stdin: boolean; stdout: boolean }): Invocation;
  /** The folders that the arguments open to the agent, as typed. Workspace rules apply to them too. */
  folders(args: string[]): string[];
  command(cli: Cli, request: EverydayRequest): CommandLine;
  /** Called just before a worker starts. With `metered`, its quota is worth another format of its output. */
  watch(cli: Cli, command: CommandLine, place: LaunchPlace & { metered: boolean }): Promise<WorkerWatch>;
  reports?: QuotaReports;
  /**
   * Gives `home` the trust that the user gave `cwd` in one of `siblings`. Absent where homes share it anyway.
   * Called only when a workspace changes its interactive account.
   */
  carryTrust?(home: Home, siblings: Home[], cwd: string): Promise<void>;
}
