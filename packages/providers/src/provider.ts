import type { Login, QuotaWindow } from '@aiq/core/account';
import type { Intent, IntentChange, Tier } from '@aiq/core/intent';
import type { Sandbox } from '@aiq/core/sandbox';
import type { Traits } from '@aiq/core/session/protocol';
import type { Dialog, Signal } from '@aiq/core/signal';
import type { Obstacle } from '@aiq/core/standing';
import type { Env } from '@aiq/os/env';
import type { CommandLine } from '@aiq/os/supervise';
import type { Cli, Home, Models } from './cli.ts';
import type { Everyday, LaunchPlace } from './everyday.ts';
import type { Headless } from './headless.ts';
import type { Prohibition, Prohibitions } from './prohibitions.ts';

/** The part of a provider that starts no process and loads no library, so that a shim can afford it. */
export interface Profile {
  /** Also the name of the vendor's executable. */
  name: string;
  /** The vendor's name for the product. */
  label: string;
  /** The command that installs the CLI. */
  install: string;
  /** The home that the CLI uses under `env` when aiq is not involved. */
  ordinaryHome(env: Env): Home;
  /** `env` with no choice of home and without the variables that a running CLI sets for its children. */
  outside(env: Env): Env;
  /** `outside(env)` aimed at `home`, without the variables that redirect billing. */
  environment(home: Home, env: Env): Env;
  /**
   * Creates `home.dir` and its missing links into `home.shared`. Quick, repeatable and never destructive.
   * Returns the entries that should be links but hold something of their own.
   */
  linkHome(home: Home): string[];
  /** Changes when someone signs in on the home, and seldom otherwise. It reads no credential. */
  loginStamp(home: Home): string;
  /** Asked before every launch of any kind, with its native arguments. It reads only files. */
  billing(cli: Cli, args: string[], cwd: string): Promise<BillingCheck>;
  /** Variables that switch off what would be billed with quota left. */
  planOnlyEnv?: Env;
  /** Variables for all work that nobody watches. */
  unattendedEnv?: Env;
  everyday: Everyday;
}

/** What a launch would run on, and be charged to. Each reason is a phrase that names a setting. */
export interface BillingCheck {
  /** The settings bill something other than the home's login. */
  detour?: string;
  /** The settings use the login's paid usage in a way that the guard cannot follow. */
  paid?: string;
  /** The models that arguments or settings name, the main agent's first. */
  models: string[];
  /** The tier of the main agent, which may be the CLI's default. */
  tier: Tier | null;
}

export interface LoginReport {
  login: Login;
  /** Equal for two homes that draw on one quota. */
  identity?: string;
  /** Who is signed in, for people to read. */
  email?: string;
  plan?: string;
  /** Why the login is not `ok`, or why there is no reading. A phrase with no secret or response body in it. */
  problem?: string;
}

/** A poll's result. A field that is left out is unknown, and its last value stands. */
export interface Probe extends LoginReport {
  /** Set by a good poll, also one with no windows: when the vendor gave its figures. */
  readAt?: number;
  windows?: QuotaWindow[];
  canBill?: boolean;
  /** The CLI has no way to tell of quota or money. */
  untold?: true;
  paidModels?: string[];
  models?: string[];
  tiers?: (0 | 1 | 2 | 3)[];
}

/** The CLI's files that a sandbox guards, whichever provider runs in it. */
export interface GuardedFiles {
  /** What holds the home's login or other keys. */
  secrets(home: Home): string[];
  /** What holds the home's settings. */
  settings(home: Home): string[];
  /** The names of its settings in a workspace. */
  inProject: { folders: string[]; files: string[] };
}

export interface Provider extends Profile {
  prohibitions?: Prohibitions;
  files?: GuardedFiles;
  /**
   * An everyday command, changed so that it runs in the sandbox. Throws a `UserError` with the fix where it cannot.
   * Absent where the CLI cannot enforce the policy, and then no kind of run gets a sandbox.
   */
  confine?(cli: Cli, command: CommandLine, sandbox: Sandbox, place: LaunchPlace): Promise<CommandLine>;
  /** Arguments of the vendor's own sign-in. */
  loginArgs(options: { browser: boolean }): string[];
  /**
   * Who the home is signed in as and its quota, with no model request. Failures are results; it does not throw.
   * With `uncached`, the figures are the vendor's of now, and none that the CLI kept.
   */
  probe(cli: Cli, uncached?: boolean): Promise<Probe>;
  /** Signs out and deletes a home that aiq made. Shared data, and whatever a later resume needs, stay. */
  removeHome(cli: Cli): Promise<void>;
  headless: Headless;
  /** Absent where the CLI cannot carry a long session. */
  long?: LongSupport;
}

/** The user's native arguments, taken apart. */
export interface NativeArgs {
  intent: IntentChange;
  /** A first prompt among the arguments. It is not in `rest`. */
  prompt: string | null;
  /** A conversation that the arguments resume. It is not in `rest`. */
  conversation: string | null;
  /** What every launch on this provider gets again: no prompt, conversation, model, effort or permission mode. */
  rest: string[];
  /** Flags in `rest` that restrict the agent and that another provider could not honour. */
  restrictions: string[];
}

export interface Readiness {
  /** Why a launch on this account would stall or could not be followed, with the fix. Null when it can start unattended. */
  obstacle: Obstacle | null;
  /** The agent would stop to ask for permissions, under this intent and the user's own settings. */
  asksPermission: boolean;
  /** JSON that `launch` gets back, so that it need ask the CLI nothing. */
  prepared: unknown;
}

export interface SessionSetting {
  cwd: string;
  /** The folder that holds the scripts of hooks/. Its path never changes. */
  hooksDir: string;
  intent: Intent;
  /** The policy that the intent asks for. */
  sandbox?: Sandbox | null;
  /** Other providers' rules that this one `keeps`. */
  carried?: Prohibition[];
  /** `NativeArgs.rest`, or nothing on a provider that the user did not start with. */
  args: string[];
  /** The provider's other homes, the ordinary one included: where the user may have given consent. */
  siblings: Home[];
}

export interface LaunchRequest extends SessionSetting {
  cli: Cli;
  /** An owner-only folder for this launch's files. */
  dir: string;
  /** The folder in the workspace where the agent writes its note. */
  notesDir: string;
  models: Models;
  /** The conversation to resume, or null for a new one. */
  conversation: string | null;
  /** Null opens the CLI idle. */
  prompt: string | null;
  /** The prompt may be in no process's arguments. */
  confidential: boolean;
  /** The prompt puts the agent back to work that a limit or a crash stopped. */
  continuing: boolean;
  prepared: unknown;
}

export interface LaunchCommand {
  argv: string[];
  env: Env;
}

/** Turns one launch's hook payloads and transcript lines into signals. Input that it does not know gives none. */
export interface Translator {
  /** `event` is the script's first argument, or `status` for the status line. `at` is when the hook ran. */
  hook(event: string, payload: unknown, at: number): Signal[];
  transcript(record: unknown, at: number): Signal[];
}

/** One thing that was said or done in a conversation. */
export interface Utterance {
  by: 'user' | 'agent' | 'tool-call';
  text: string;
}

export interface PastConversation {
  id: string;
  transcript: string;
  modifiedAt: number;
}

/** A launch that is running. */
export interface LiveLaunch {
  cli: Cli;
  cwd: string;
  dir: string;
  /** The pane's process, which may be a wrapper around the CLI. */
  pid: number;
  startedAt: number;
  conversation: string | null;
}

export interface LongSupport {
  traits: Traits;
  /** Throws a `bad-flags` refusal for arguments that no long session can run with. */
  parseArgs(args: string[], cwd: string): NativeArgs;
  /** The slow part of a launch, done ahead of need: carries the user's consent over and looks for obstacles. */
  prepare(cli: Cli, setting: SessionSetting): Promise<Readiness>;
  /** The command line of a launch. This is on the path of a move, so it starts a process only where it must. */
  launch(request: LaunchRequest): Promise<LaunchCommand>;
  translator(): Translator;
  /** Starts a turn with `text` in an idle CLI, with no keystroke. */
  wake(launch: LiveLaunch, text: string): Promise<void>;
  /** What the CLI's own state files say that it is doing, or null where they do not. */
  peek(launch: LiveLaunch): 'busy' | 'idle' | 'waiting' | null;
  /** The dialog that a pane shows, if any. */
  explain(screen: string): Dialog | null;
  /** What one transcript record adds to a rebuilt note. */
  utterances(record: unknown): Utterance[];
  /** The process that has this conversation open, in any of these homes. */
  openedBy(homes: Home[], conversation: string): Promise<number | null>;
  /** The user's own conversations in `cwd`, newest first. */
  conversations(home: Home, cwd: string): Promise<PastConversation[]>;
}
