import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { LAST_WORDS, newJob, nextSpeech, STEPS_FILE, TASK } from './agent.ts';
import { markerOf, notePathIn } from './conversation.ts';
import { buildEnvironment } from './environment.ts';
import { attempt, write } from './files.ts';
import { epoch, type Ledger, type Window } from './ledger.ts';
import { agentsOf, killProcesses, type Process, processesOf } from './processes.ts';
import { type Exchange, type StandIns, startStandIns } from './stand-ins.ts';
import type { Reply } from './vendor.ts';
import { parseAccount, VENDOR_NAMES, VENDORS } from './vendors.ts';

/** Far shorter than a CLI takes to start, so that no launch and no overlap goes unseen. Without /proc each look runs ps. */
const SAMPLE_MS = process.platform === 'linux' ? 100 : 300;

export interface WorldOptions {
  /** The argv that runs aiq. */
  aiq: string[];
  /** The folders in which to find the vendors' CLIs. */
  cliDirs: string[];
  /** Keeps `mostAgents` and `launches`. */
  sample?: boolean;
  /** Bounds the request log, for a soak. */
  keepRequests?: number;
}

export interface AccountOptions {
  /** Percent of the five-hour window. */
  used?: number;
  /** Percent per turn. */
  cost?: number;
  /** Seconds until the five-hour window resets. */
  resetsIn?: number;
  weekly?: Partial<Window>;
  scoped?: Ledger['scoped'];
  paid?: boolean;
  /** Claude's `max`, `pro` or `team`. */
  plan?: string;
  /** False leaves the workspaces untrusted, where the vendor records trust per account. */
  trusts?: boolean;
  home?: string;
}

export interface RunOptions {
  cwd?: string;
  /** Laid over the world's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface RunResult {
  /** Null after a signal. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A row of `aiq long list --json`. */
export interface Session {
  id: string;
  workspace: string;
  provider: string;
  account: string;
  state: string;
  reason: string | null;
  pid: number | null;
  conversation: string | null;
  tmux_socket: string;
  pane: string;
}

/**
 * A throwaway machine for aiq: its own HOME, the real vendor CLIs, stand-in vendors and a scripted agent.
 * It knows aiq only from outside, as a user does.
 */
export class World {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'aiq-')));
  readonly home = join(this.root, 'home');
  readonly data = join(this.root, 'data');
  readonly config = join(this.root, 'config.toml');
  readonly env: Record<string, string>;
  readonly standIns: StandIns;
  readonly trusted: string[] = [];
  workspace = '';

  job = newJob();
  /** May answer for the scripted agent. */
  override: (turn: Exchange) => Reply | undefined | Promise<Reply | undefined> = () => undefined;
  readonly noteFact = `decision-${randomUUID().slice(0, 8)}`;
  /** The scripted agent has said its last words. */
  finished = false;
  /** The most agents seen open at once in the workspace. */
  mostAgents = 0;
  /** When each agent's process was first seen, by pid. */
  readonly launches = new Map<number, number>();

  #sampler: NodeJS.Timeout | undefined;
  #closed = false;

  static async create(options: WorldOptions): Promise<World> {
    let world: World;
    const standIns = await startStandIns({ think: (turn) => world.#think(turn), keepRequests: options.keepRequests });
    try {
      world = new World(standIns, options);
    } catch (error) {
      await standIns.close();
      throw error;
    }
    return world;
  }

  private constructor(standIns: StandIns, { aiq, cliDirs, sample }: WorldOptions) {
    process.once('exit', this.#abandon);
    this.standIns = standIns;
    this.env = buildEnvironment(this, { aiq, cliDirs, standIns });
    this.useWorkspace('work');
    if (sample) this.#sampler = setInterval(() => this.#sample(), SAMPLE_MS).unref();
  }

  get paidRequests(): number {
    return this.standIns.counts.paid;
  }

  /** Makes a new git repository the current workspace. Call it before adding accounts, which trust it. */
  useWorkspace(name: string): string {
    this.workspace = join(this.root, name);
    write(join(this.workspace, 'README.md'), 'A project.\n');
    this.git('init', '-q', '--initial-branch=main');
    this.git('add', '.');
    this.git('commit', '-qm', 'Start');
    this.trusted.push(this.workspace);
    for (const provider of VENDOR_NAMES) {
      VENDORS[provider].writeSettings(this.home, { url: this.standIns.urls[provider], trusted: this.trusted });
    }
    return this.workspace;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.workspace, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  configure(toml: string): void {
    write(this.config, toml);
  }

  /** The vendor's side of an account such as `claude/a`. Edit it to change the quota or to cause a fault. */
  ledger(id: string): Ledger {
    return this.standIns.ledger(id);
  }

  /** Signs a home in at the vendor, without telling aiq. */
  signIn(id: string, options: AccountOptions = {}): void {
    const { used = 0, cost = 1, resetsIn = 4 * 3600, scoped = {}, paid = false, trusts = true } = options;
    const { provider, name } = parseAccount(id);
    const ledger = Object.assign(this.ledger(id), { costPerRequest: cost, scoped, paid, authOk: true });
    ledger.fiveHour = { used, resetsAt: epoch() + resetsIn };
    ledger.weekly &&= { ...ledger.weekly, ...options.weekly };
    VENDORS[provider].signIn(options.home ?? join(this.data, id), name, trusts ? this.trusted : [], options.plan);
  }

  async addAccount(id: string, options: AccountOptions = {}): Promise<void> {
    this.signIn(id, options);
    await this.ok(['account', 'add', ...id.split('/'), ...(options.home ? ['--home', options.home] : [])]);
  }

  async run(command: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
    this.#assertOpen();
    const result = await execa(command, args, {
      cwd: options.cwd ?? this.workspace,
      env: { ...this.env, ...options.env },
      input: options.input ?? '',
      extendEnv: false,
      stripFinalNewline: false,
      reject: false,
      cleanup: false,
    });
    if (result.exitCode === undefined && !result.signal) throw new Error(`cannot run ${command}: ${result.code}`);
    return { code: result.exitCode ?? null, stdout: result.stdout, stderr: result.stderr };
  }

  aiq(args: string[], options?: RunOptions): Promise<RunResult> {
    return this.run('aiq', args, options);
  }

  /** Runs aiq and returns its output, or throws if it fails. */
  async ok(args: string[], options?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await this.aiq(args, options);
    if (code !== 0) throw new Error(`aiq ${args.slice(0, 3).join(' ')} exited ${code}: ${(stderr || stdout).trim()}`);
    return stdout;
  }

  async json<T = unknown>(...args: string[]): Promise<T> {
    return JSON.parse(await this.ok([...args, '--json']));
  }

  /** `json` for a command that only reads. It goes without the proxy's certificate, with which Node starts a third slower. */
  async look<T = unknown>(...args: string[]): Promise<T> {
    return JSON.parse(await this.ok([...args, '--json'], { env: { NODE_EXTRA_CA_CERTS: undefined } }));
  }

  /** Starts the job as a detached long session on the account `id`. */
  startLong(id: string, flags: string[] = [], options?: RunOptions): Promise<string> {
    const { provider, name } = parseAccount(id);
    const native = ['--', VENDORS[provider].bypassFlag];
    return this.ok(['long', provider, '--account', name, '--detach', '--task', TASK, ...flags, ...native], options);
  }

  async session(): Promise<Session | undefined> {
    return (await this.look<Session[]>('long', 'list')).find(({ workspace }) => workspace === this.workspace);
  }

  /** The text in the session's pane. */
  async pane(): Promise<string> {
    const session = await this.session();
    if (!session?.pane) return '';
    return (await this.run('tmux', ['-u', '-S', session.tmux_socket, 'capture-pane', '-p', '-t', session.pane])).stdout;
  }

  /** The requests meant for the agent or its subagents, oldest first. */
  turns(account?: string): Exchange[] {
    return this.standIns.requests.filter((turn) => turn.kind === 'turn' && turn.account === (account ?? turn.account));
  }

  /** What a request told the agent, with the note that its continue message names. */
  briefing({ blocks }: { blocks: string[] }): string {
    const path = notePathIn(blocks.findLast((block) => markerOf(block) === 'continue') ?? '');
    return [...blocks, attempt(() => readFileSync(path ?? '', 'utf8'), '')].join('\n');
  }

  steps(): number[] {
    const log = attempt(() => readFileSync(join(this.workspace, STEPS_FILE), 'utf8'), '');
    return log.split('\n').slice(0, -1).map(Number);
  }

  /** Milliseconds from the predecessor's last request to the first one on `successor`. */
  deadTime(successor: string): number {
    const turns = this.turns();
    const index = turns.findIndex(({ account }) => account === successor);
    const [last, first] = [turns[index - 1], turns[index]];
    if (!last || !first) throw new Error(`${successor} never took over`);
    return first.at - last.at;
  }

  processes(): Process[] {
    return processesOf(this);
  }

  /** Vendor CLIs that are open on a terminal in the workspace. */
  agents(): Process[] {
    return agentsOf(this, this.workspace);
  }

  /** Kills everything in this world at once, as a power cut would. */
  async powerCut(): Promise<void> {
    while (killProcesses(this)) await sleep(20);
  }

  /** Waits for `check` to give a truthy value, and returns it. */
  async until<T>(what: string, check: () => T | Promise<T>, seconds = 60, everyMs = 100): Promise<NonNullable<T>> {
    for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(everyMs)) {
      this.#assertOpen();
      if (this.standIns.faults.length > 0) throw this.standIns.faults[0];
      const value = await check();
      if (value) return value;
    }
    throw new Error(`no ${what} in ${seconds} s`);
  }

  /** The turns so far in short, for a failure message: `claude/a:200 x5, claude/a:429 x1`. */
  trace(): string {
    const runs: { label: string; count: number }[] = [];
    for (const { account, status, subagent } of this.turns()) {
      const label = `${account}${subagent ? '(subagent)' : ''}:${status ?? 'open'}`;
      const last = runs.at(-1);
      if (last?.label === label) last.count++;
      else runs.push({ label, count: 1 });
    }
    return runs.map(({ label, count }) => `${label} x${count}`).join(', ') || 'no model request';
  }

  /** Ends every process of this world and, unless `keep` is set, removes its files. */
  async close({ keep = false } = {}): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sampler);
    await this.powerCut();
    await this.standIns.close();
    if (!keep) this.#abandon();
    process.off('exit', this.#abandon);
  }

  /** Synchronous, so that it also serves a program that exits with the world still open. */
  readonly #abandon = (): void => {
    killProcesses(this);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  };

  #assertOpen(): void {
    if (this.#closed) throw new Error('the world is closed');
  }

  #sample(): void {
    const agents = this.agents();
    this.mostAgents = Math.max(this.mostAgents, agents.length);
    for (const { pid } of agents) if (!this.launches.has(pid)) this.launches.set(pid, Date.now());
  }

  async #think(turn: Exchange): Promise<Reply> {
    const reply =
      (await this.override(turn)) ??
      nextSpeech(turn, { job: this.job, stepsDone: this.steps().length, noteFact: this.noteFact });
    if ('text' in reply && reply.text === LAST_WORDS) this.finished = true;
    return reply;
  }
}
