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
/** Cut well past what is shown, so that redaction still sees a secret whole. */
const LONGEST_COMMAND = 2000;
const SHELL = /^\S*\b(ba|z|da|fi)?sh +-\w*[cl] /;

/** One line for each job: its first program that is no shell, or else the shell, whose children may come and go. */
export function describe(processes: Process[]): string[] {
  const groups = [...new Set(processes.map(({ group }) => group))].slice(0, MOST_DESCRIBED);
  return groups.flatMap((group) => {
    const members = processes.filter((p) => p.group === group).map(({ pid }) => ({ pid, command: commandOf(pid) }));
    const named = members.filter(({ command }) => command !== '');
    const best = named.find(({ command }) => !SHELL.test(command)) ?? named[0];
    return best ? [`${clip(best.command.replace(/\s+/g, ' '), LONGEST_COMMAND)} (pid ${best.pid})`] : [];
  });
}
