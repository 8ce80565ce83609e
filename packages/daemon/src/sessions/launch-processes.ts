/** Tells apart what runs under a launch. Both vendors run each command off the pane's terminal, in a group of its own. */
import { clip } from '@aiq/core/text';
import type { LaunchRuntime } from '@aiq/store/sessions';
import { LAUNCH_VARIABLE } from '../environment.ts';
import { commandOf, hasVariable, type Process } from '../os/processes.ts';

export interface LaunchProcesses {
  /** The pane's process, while it lives. */
  agent: Process | undefined;
  /** The agent, and what it runs if it is only a package manager's wrapper, which may pass no signal on. */
  cli: Process[];
  /** The CLI's servers, and aiq's hooks. */
  helpers: Process[];
  /** What the agent is running. */
  commands: Process[];
  /** What it let go of on purpose, under nohup or as a daemon. */
  detached: Process[];
}

export interface LaunchFacts extends Pick<LaunchRuntime, 'token' | 'process' | 'commands'> {
  startedAt: number;
  /** When the agent last began a call that could start a command. */
  editedAt: number;
  hooksDir: string;
}

/** Start times come from another clock than aiq's, in whole seconds on macOS. */
const CLOCK_SLACK_MS = 2000;

const WRAPPER = /^(\S*\/)?((ba|z|da)?sh|node) /;

function withDescendants(roots: Process[], all: Process[]): Set<Process> {
  const children = new Map<number, Process[]>();
  for (const p of all) children.set(p.parent, children.get(p.parent)?.concat(p) ?? [p]);
  const found = new Set(roots);
  for (const p of found) for (const child of children.get(p.pid) ?? []) found.add(child);
  return found;
}

export function classify(all: Process[], launch: LaunchFacts): LaunchProcesses {
  const agent = all.find(({ pid, start }) => pid === launch.process?.pid && start === launch.process.start);
  const tree = withDescendants(agent ? [agent] : [], all);
  const mayBeOurs = (p: Process) =>
    !tree.has(p) && p.pid !== process.pid && p.startedAt > launch.startedAt - 30 * CLOCK_SLACK_MS;
  const orphans = all.filter((p) => mayBeOurs(p) && hasVariable(p, LAUNCH_VARIABLE, launch.token));
  const family = [...tree, ...[...withDescendants(orphans, all)].filter((p) => !tree.has(p))];
  const rooted = (test: (command: string) => boolean) =>
    withDescendants(
      family.filter((p) => p !== agent && test(commandOf(p.pid))),
      all,
    );
  const daemons = rooted((command) => /aiq(\.cjs)? daemon (start|run)/.test(command) && !/^\S*sh -l?c /.test(command));
  const hooks = rooted((command) => command.includes(`${launch.hooksDir}/`));

  const sorted: LaunchProcesses = { agent, cli: [], helpers: [], commands: [], detached: [] };
  for (const p of family) {
    if (daemons.has(p)) continue;
    const ofTheCli = p.group === launch.process?.pid || (agent !== undefined && p.tty !== null && p.tty === agent.tty);
    // When an agent dies its commands become orphans too. They are known from the last count, or too young for it.
    const uncounted = launch.commands.at < launch.editedAt && p.startedAt > launch.editedAt - CLOCK_SLACK_MS;
    const wasCommand = !agent && (launch.commands.groups.includes(p.group) || uncounted);
    const wrapped = sorted.cli.some(({ pid }) => pid === p.parent && WRAPPER.test(commandOf(pid)));
    if (p === agent || (ofTheCli && !hooks.has(p) && (wrapped || !agent))) sorted.cli.push(p);
    else if (ofTheCli || hooks.has(p)) sorted.helpers.push(p);
    else if (p.ignoresHangup) sorted.detached.push(p);
    else (tree.has(p) || wasCommand ? sorted.commands : sorted.detached).push(p);
  }
  return sorted;
}

const MOST_DESCRIBED = 10;

/** One line for each job, in the words of its youngest branch, which says more than the shell around it. */
export function describe(processes: Process[]): string[] {
  const parents = new Set(processes.map(({ parent }) => parent));
  const isShell = (command: string) => /^\S*\b(ba|z|da|fi)?sh +-\w*[cl] /.test(command);
  const jobs = new Map<number, string>();
  for (const p of processes) {
    const command = commandOf(p.pid);
    if (!jobs.has(p.group) && command && !(isShell(command) && parents.has(p.pid)))
      jobs.set(p.group, `${command} (pid ${p.pid})`);
  }
  return [...jobs.values()]
    .slice(0, MOST_DESCRIBED)
    .map((line) => line.replace(/\s+/g, ' ').replace(/^.*(?= \(pid)/, (command) => clip(command, 2000)));
}
