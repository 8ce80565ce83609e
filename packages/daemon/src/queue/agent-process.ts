/** A milestone's process: bounded in time and output, and never left running by a daemon that dies. */
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify, type ProcessId, psColumns, readStat } from '@aiq/pool/process-identity';
import type { HeadlessExit, HeadlessRun } from '@aiq/providers/headless';
import { execa } from 'execa';
import type { Services } from '../daemon.ts';
import { listProcesses } from '../os/processes.ts';
import { endLaunch } from '../sessions/end-launch.ts';
import { classify, type LaunchFacts } from '../sessions/launch-processes.ts';

/** Enough for a CLI's last error with its stack. */
const STDERR_CHARACTERS = 8192;
/** Time for the last output to arrive, when a job that was left running keeps the pipe open. */
const DRAIN_MS = 300;
/** Between looks at the commands that are given time to finish. */
const GRACE_LOOK_MS = 200;
/** Where proc(5) puts a process's session, counted from the field after its name. */
const STAT_SESSION = 3;

/**
 * Reads the agent's process group, then waits for a second line. Its input closes without one when the daemon dies,
 * even by SIGKILL. Nobody would watch the agent's quota then, so it ends the agent, and starts a daemon ("$1") to
 * clear up and go on.
 */
const WATCHDOG = `
read -r group || exit
read -r _ && exit
kill -s TERM -- "-$group" && { sleep 2; kill -s KILL -- "-$group"; } &
"$1" daemon start --revive
`;

export interface AgentFacts {
  /** In the environment of all its processes. */
  token: string;
  startedAt: number;
  process: ProcessId | null;
}

const asLaunch = ({ pool }: Services, agent: AgentFacts): LaunchFacts => ({
  ...agent,
  commands: { at: 0, groups: [] },
  editedAt: agent.startedAt,
  hooksDir: pool.paths.hooks,
});

/** Ends a milestone's agent and its commands. What it started under nohup stays, as in a session. */
export async function endAgent(services: Services, agent: AgentFacts): Promise<void> {
  await endLaunch(
    () => asLaunch(services, agent),
    () => 0,
    () => {},
  );
}

function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // It has just ended.
  }
}

/** Each command has a Unix session of its own. Codex's servers have only a group, and would never finish. */
const leadsSession = ({ pid }: ProcessId): boolean =>
  process.platform === 'linux'
    ? readStat(pid)?.fields[STAT_SESSION] === `${pid}`
    : psColumns(pid, ['stat']).includes('s');

/**
 * Gives the commands their grace while the CLI is frozen, and so can send no request. A CLI that has waited is killed,
 * since on waking it would send their output before it saw a SIGTERM.
 */
async function stopAfterCommands(group: number, launch: LaunchFacts, graceUntil: () => number): Promise<void> {
  signalGroup(group, 'SIGSTOP');
  const isBusy = async () => classify(await listProcesses(), launch).commands.some(leadsSession);
  let waited = false;
  for (; Date.now() < graceUntil() && (await isBusy()); waited = true) await sleep(GRACE_LOOK_MS);
  signalGroup(group, waited ? 'SIGKILL' : 'SIGTERM');
  signalGroup(group, 'SIGCONT');
}

export interface AgentWatch {
  token: string;
  cwd: string;
  timeoutMs: number;
  mostBytes: number;
  signal: AbortSignal;
  graceUntil(): number;
  started(process: ProcessId | null): void;
  stdout(line: string): void;
  stderr(line: string): void;
}

/** Returns once nothing of the run is left. `cut` says why it was ended. Throws if it cannot start. */
export async function runAgent(
  services: Services,
  { argv: [file = '', ...args], env, stdin }: HeadlessRun,
  watch: AgentWatch,
): Promise<HeadlessExit & { cut: 'time' | 'output' | 'asked' | null }> {
  const apart = { extendEnv: false, detached: true, buffer: false, reject: false } as const;
  const watchdog = execa('/bin/sh', ['-c', WATCHDOG, 'sh', services.pool.paths.launcher], {
    ...apart,
    cwd: '/',
    env: services.userEnv,
    stdout: 'ignore',
    stderr: 'ignore',
  });
  const startedAt = Date.now();
  const child = execa(file, args, { ...apart, cwd: watch.cwd, env });
  const { pid } = child;
  if (pid === undefined) {
    watchdog.stdin.end();
    throw new Error(`${file} could not start (${(await child).code})`);
  }
  watchdog.stdin.write(`${pid}\n`);
  const agent = { token: watch.token, startedAt, process: identify(pid) };
  const exited = once(child, 'exit');

  let cut: 'time' | 'output' | 'asked' | null = null;
  let stopping: Promise<void> | undefined;
  let wake = () => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const stop = (why: NonNullable<typeof cut>) => {
    if (cut || child.exitCode !== null) return;
    cut = why;
    // At once, since the next request may be the paid one. Its commands follow.
    if (watch.graceUntil() > Date.now()) stopping = stopAfterCommands(pid, asLaunch(services, agent), watch.graceUntil);
    else child.kill('SIGTERM');
    wake();
  };
  const timer = setTimeout(stop, watch.timeoutMs, 'time');
  watch.signal.addEventListener('abort', () => stop('asked'));

  let bytes = 0;
  let stderr = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= watch.mostBytes) return;
      stop('output');
      stream.destroy();
    });
  }
  createInterface({ input: child.stdout }).on('line', watch.stdout);
  createInterface({ input: child.stderr }).on('line', (line) => {
    stderr = `${stderr}${line}\n`.slice(-STDERR_CHARACTERS);
    watch.stderr(line);
  });

  try {
    watch.started(agent.process);
    // A tool need not read its prompt.
    child.stdin.on('error', () => {}).end(stdin);
    await Promise.race([exited, woken]);
    await stopping;
  } finally {
    clearTimeout(timer);
    await endAgent(services, agent);
    // What the agent had let go of is known for its own only once the agent is gone.
    if (cut) await endAgent(services, agent);
    watchdog.stdin.end('\n');
  }
  await Promise.race([child, sleep(DRAIN_MS)]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  return { code: child.exitCode, stderr, cut: bytes > watch.mostBytes ? 'output' : cut };
}
