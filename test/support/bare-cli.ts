/** A vendor's CLI on a terminal with no aiq, driven as fast as a script can: the floor for aiq's moves. */

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commandOf } from '@aiq/os/process-identity';
import { TASK } from '@aiq/rehearsal/agent';
import { attempt } from '@aiq/rehearsal/files';
import { type Provider, parseAccount, VENDORS } from '@aiq/rehearsal/vendors';
import type { AccountOptions, World } from '@aiq/rehearsal/world';
import { quote } from 'shlex';

/** Short against the hundreds of milliseconds that a CLI takes to stop and start. */
const POLL_MS = 2;
const PATIENCE_SECONDS = 60;

interface Driver {
  /** What the homes must share for a conversation to move between them. */
  sharedFolders: string[];
  sharedFiles: string[];
  env(home: string): string[];
  /** Arguments with which the CLI sets its home up and exits. */
  idle: string[];
  start(): string[];
  resume(): string[];
  /** Whether the first turn is over, by the earliest sign after which a stop loses nothing. */
  turnEnded(): boolean;
}

const DRIVERS: Record<Provider, (w: World) => Driver> = {
  claude(w) {
    const id = randomUUID();
    const mark = join(w.root, 'turn-ended');
    const hook = [{ hooks: [{ type: 'command', command: `cat >${quote(mark)}` }] }];
    rmSync(mark, { force: true });
    return {
      sharedFolders: ['projects'],
      sharedFiles: ['settings.json'],
      env: (home) => [`CLAUDE_CONFIG_DIR=${home}`],
      idle: ['-p', '--no-session-persistence', '/usage'],
      start: () => ['--session-id', id, '--settings', JSON.stringify({ hooks: { Stop: hook, StopFailure: hook } })],
      resume: () => ['--resume', id],
      turnEnded: () => existsSync(mark),
    };
  },

  codex(w) {
    const shared = join(w.home, '.codex');
    const rollout = () => {
      const names = readdirSync(join(shared, 'sessions'), { recursive: true, encoding: 'utf8' });
      return join(shared, 'sessions', names.filter((name) => name.endsWith('.jsonl')).sort()[0] ?? '');
    };
    const flags = ['--no-daemon', '-c', 'notice.hide_rate_limit_model_nudge=true'];
    return {
      sharedFolders: ['sessions', 'thread-writer-locks'],
      sharedFiles: ['config.toml'],
      env: (home) => [`CODEX_HOME=${home}`, `CODEX_SQLITE_HOME=${shared}`],
      idle: ['app-server'],
      start: () => flags,
      resume: () => ['resume', /([\da-f-]{36})\.jsonl$/.exec(rollout())?.[1] ?? '', ...flags],
      turnEnded: () => attempt(() => readFileSync(rollout(), 'utf8').includes('"type":"task_complete"'), false),
    };
  },
};

/** One pane for one conversation. `stop` needs Linux. */
export async function openBareCli(w: World, provider: Provider) {
  const driver = DRIVERS[provider](w);
  const tmux = (...args: string[]) => w.run('tmux', ['-u', '-f', '/dev/null', '-S', join(w.root, 'bare'), ...args]);
  const homeOf = (id: string) => join(w.root, 'homes', parseAccount(id).name);
  const soon = (what: string, check: () => unknown) => w.until(what, check, PATIENCE_SECONDS, POLL_MS);
  const envOf = (id: string) => driver.env(homeOf(id));
  let pids: number[] = [];
  await tmux('new-session', '-d', '-x', '120', '-y', '40', 'sleep', '86400', ';', 'set', '-g', 'remain-on-exit', 'on');

  async function launch(id: string, args: string[], prompt: string): Promise<void> {
    const argv = ['env', ...envOf(id), provider, ...args, VENDORS[provider].bypassFlag, '--', prompt];
    await tmux('respawn-pane', '-k', '-c', w.workspace, ...argv);
  }

  return {
    signIn(id: string, options?: AccountOptions): void {
      const shared = join(w.home, `.${provider}`);
      w.signIn(id, { ...options, home: homeOf(id) });
      for (const name of driver.sharedFolders) mkdirSync(join(shared, name), { recursive: true });
      for (const name of [...driver.sharedFolders, ...driver.sharedFiles]) {
        symlinkSync(join(shared, name), join(homeOf(id), name));
      }
    },

    /** Runs the CLI once in the account's home, with no model request. */
    warm: (id: string) => w.run('env', [...envOf(id), provider, ...driver.idle]),

    /** Starts the job, and returns once the model has been asked. */
    async start(id: string): Promise<void> {
      await launch(id, driver.start(), TASK);
      await w.until('first request', () => w.turns(id).length > 0, PATIENCE_SECONDS);
      pids = w.agents().map(({ pid }) => pid);
    },

    turnEnds: () => soon('end of the turn', driver.turnEnded),

    async stop(): Promise<void> {
      for (const pid of pids) process.kill(pid, 'SIGTERM');
      await soon('exit', () => pids.every((pid) => commandOf(pid) === ''));
    },

    resume: (id: string) => launch(id, driver.resume(), 'Go on.'),
    screen: async () => (await tmux('capture-pane', '-p')).stdout,
  };
}
