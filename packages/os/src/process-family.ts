/** Tells apart what runs under an agent. Both vendors run each command off the terminal, in a Unix session of its own. */

import { clip } from '@aiq/core/text';
import type { ProcessId } from './process-identity.ts';
import { commandOf, LAUNCH_VARIABLE } from './process-identity.ts';
import type { Process } from './processes.ts';
import { hasVariable, listProcesses } from './processes.ts';
import { withoutSandboxWrappers } from './sandbox-wrappers.ts';

export interface FamilyMembers {
  /** The family's root, while it lives. */
  agent: Process | undefined;
  /** The root, and what it runs if it has no terminal or is only a package manager's wrapper, which may pass no signal on. */
  cli: Process[];
  /** The CLI's servers with all that they have started, and aiq's hooks. */
  helpers: Process[];
  /** What the agent is running. */
  commands: Process[];
  /** What it let go of on purpose, under nohup or as a daemon. */
  detached: Process[];
}

/** The process groups that were a family's at one moment. */
export interface Sighting {
  at: number;
  groups: number[];
}

/**
 * The processes of one launch, milestone, worker or check: its root's descendants, and the orphans that carry its token
 * or are in a group that it was seen with. macOS hides the token of such programs as sh and sleep.
 */
export interface Family {
  root: ProcessId | null;
  token: string | null;
  startedAt: number;
  seen?: Sighting | undefined;
  /** What the CLI's own programs have in their names. Whatever else it starts beside itself is a server. */
  cliName?: string;
  /** The folder of aiq's hook scripts, where the family runs them. */
  hooksDir?: string;
  /** Which orphans of a dead root were its commands, and not let go of on purpose. All, if this is left out. */
  wasCommand?(orphan: Process): boolean;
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

export const groupsOf = (processes: Process[]): number[] => [...new Set(processes.map(({ group }) => group))];

/** A group's number is free again once the group is empty, so a group counts only while it has a member from before the sighting. */
function groupsStillThere(all: Process[], { at, groups }: Sighting): number[] {
  return groups.filter((group) => all.some((p) => p.group === group && p.startedAt <= at + CLOCK_SLACK_MS));
}

export function membersOf(
  all: Process[],
  { root, token, startedAt, seen, cliName, hooksDir, wasCommand }: Family,
): FamilyMembers {
  const agent = all.find(({ pid, start }) => pid === root?.pid && start === root.start);
  const tree = withDescendants(agent ? [agent] : [], all);
  const mayBeOurs = (p: Process) =>
    !tree.has(p) && p.pid !== process.pid && p.startedAt > startedAt - 30 * CLOCK_SLACK_MS;
  const known = seen ? groupsStillThere(all, seen) : [];
  const isMarked = (p: Process) =>
    known.includes(p.group) || (token !== null && hasVariable(p, LAUNCH_VARIABLE, token));
  const orphans = all.filter((p) => mayBeOurs(p) && isMarked(p));
  const family = [...new Set([...tree, ...withDescendants(orphans, all)])];
  const under = (test: (p: Process) => boolean) =>
    withDescendants(
      family.filter((p) => p !== agent && test(p)),
      all,
    );
  const isDaemon = (command: string) => /aiq(\.cjs)? daemon (start|run)/.test(command) && !/^\S*sh -l?c /.test(command);
  const daemons = under(({ pid }) => isDaemon(commandOf(pid)));
  const hooks = under(({ pid }) => hooksDir !== undefined && commandOf(pid).includes(`${hooksDir}/`));
  // Without a terminal, only its Unix session tells a command from one of the CLI's servers.
  const ownSessions = under(({ leadsSession }) => leadsSession);
  const sharesTerminal = (p: Process) => (agent?.tty ? p.tty === agent.tty : tree.has(p) && !ownSessions.has(p));

  const isCli = (p: Process) =>
    cliName !== undefined && sharesTerminal(p) && commandOf(p.pid).split(' ', 2).join().includes(cliName);
  const clis = family.filter(isCli);
  // A wrapper's child that leads to the real CLI is no server.
  const leadsToCli = (p: Process) => [...withDescendants([p], all)].some((below) => clis.includes(below));
  const servers = under((p) => sharesTerminal(p) && clis.some(({ pid }) => pid === p.parent) && !leadsToCli(p));

  const members: FamilyMembers = { agent, cli: [], helpers: [], commands: [], detached: [] };
  for (const p of family) {
    if (daemons.has(p)) continue;
    const ofTheCli = p.group === root?.pid || sharesTerminal(p);
    const wrapped = members.cli.some(({ pid }) => pid === p.parent && WRAPPER.test(commandOf(pid)));
    if (p === agent || (ofTheCli && !hooks.has(p) && (wrapped || !agent?.tty))) members.cli.push(p);
    else if (ofTheCli || hooks.has(p) || servers.has(p)) members.helpers.push(p);
    else if (p.ignoresHangup) members.detached.push(p);
    else (tree.has(p) || (!agent && (wasCommand?.(p) ?? true)) ? members.commands : members.detached).push(p);
  }
  return members;
}

/** Looks for the groups of the family's commands, and of what they have left behind. */
export async function sight(family: Family): Promise<Sighting> {
  const at = Date.now();
  const { commands, detached } = membersOf(await listProcesses(), family);
  return { at, groups: groupsOf([...commands, ...detached]) };
}

/** Ample for a command to start after its call is reported. */
export const COMMAND_START_MS = 5000;
/** A process this young may not yet look like a command. */
const SETTLING_MS = 100;

/** Whether a process may be the command of the last call, and have been missed by the last count of commands. */
export function mayBeUncounted(startedAt: number, countedAt: number, calledAt: number): boolean {
  if (countedAt < calledAt) return startedAt > calledAt - CLOCK_SLACK_MS;
  return startedAt > countedAt - SETTLING_MS && startedAt < calledAt + COMMAND_START_MS;
}

const MOST_DESCRIBED = 10;
/** Cut well past what is shown, so that redaction still sees a secret whole. */
const LONGEST_COMMAND = 2000;
const SHELL = /^\S*\b(ba|z|da|fi)?sh +-\w*[cl] /;

/** One line for each job: its first program that is no shell, or else the shell, whose children may come and go. */
export function describeJobs(all: Process[]): string[] {
  const processes = withoutSandboxWrappers(all, commandOf);
  const groups = groupsOf(processes).slice(0, MOST_DESCRIBED);
  return groups.flatMap((group) => {
    const members = processes.filter((p) => p.group === group).map(({ pid }) => ({ pid, command: commandOf(pid) }));
    const named = members.filter(({ command }) => command !== '');
    const best = named.find(({ command }) => !SHELL.test(command)) ?? named[0];
    return best ? [`${clip(best.command.replace(/\s+/g, ' '), LONGEST_COMMAND)} (pid ${best.pid})`] : [];
  });
}
