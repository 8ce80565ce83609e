/** Finds and ends the processes of one world. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from './files.ts';
import { VENDORS } from './vendors.ts';

export interface Process {
  pid: number;
  parent: number;
  /** On macOS, the command's first word. */
  exe: string;
  command: string;
}

export interface Territory {
  root: string;
  home: string;
}

/** Only ps gives `inForeground`, which means of a terminal. */
type Row = Process & { atHome: boolean; inForeground?: boolean };

const pids = () => readdirSync('/proc').map(Number).filter(Number.isInteger);
const link = (pid: number, name: string) => attempt(() => readlinkSync(`/proc/${pid}/${name}`), '');

/** Empty for a process that is gone, a zombie or another user's. */
function linuxRow(pid: number, home: string): Row[] {
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  return attempt(() => {
    const exe = readlinkSync(`/proc/${pid}/exe`);
    const parent = Number(/^PPid:\s+(\d+)/m.exec(read('status'))?.[1]);
    const atHome = read('environ').split('\0').includes(`HOME=${home}`);
    return [{ pid, parent, exe, command: read('cmdline').replaceAll('\0', ' '), atHome }];
  }, []);
}

/** Reads `ps -E`, which prints each process's environment after its arguments. */
export function parsePs(output: string, home: string): Row[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +([^Z\s]\S*) +(.*)$/gm)].map(
    ([, pid, parent, state = '', command = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      exe: command.split(' ', 1).join(),
      inForeground: state.includes('+'),
      command,
      atHome: `${command} `.includes(` HOME=${home} `),
    }),
  );
}

function table(home: string): Row[] {
  if (process.platform === 'linux') return pids().flatMap((pid) => linuxRow(pid, home));
  const args = ['-xEww', '-o', 'pid=,ppid=,stat=,command='];
  return parsePs(execFileSync('/bin/ps', args, { encoding: 'utf8', maxBuffer: Infinity }), home);
}

/** Processes that run with the world's HOME, tmux on a socket inside it, and the descendants of both. */
export function processesOf({ root, home }: Territory): Process[] {
  const rows = table(home);
  const isItsTmux = ({ command }: Row) => /^\S*\btmux /.test(command) && command.includes(` -S ${root}/`);
  const owned = new Set(rows.filter((row) => row.atHome || isItsTmux(row)));
  for (const { pid } of owned) for (const row of rows) if (row.parent === pid) owned.add(row);
  return [...owned];
}

/** Vendor CLIs that are open on a terminal in `workspace`. */
export function agentsOf({ home }: Territory, workspace: string): Process[] {
  const isCli = (exe: string) => Object.values(VENDORS).some(({ executable }) => executable.test(exe));
  const isLinux = process.platform === 'linux';
  const rows = isLinux ? pids().flatMap((pid) => (isCli(link(pid, 'exe')) ? linuxRow(pid, home) : [])) : table(home);
  const clis = rows.filter(({ atHome, exe }) => atHome && isCli(exe));
  const isOpen = ({ pid, command, inForeground }: Row) =>
    isLinux
      ? link(pid, 'fd/0').startsWith('/dev/pts/') && link(pid, 'cwd') === workspace
      : inForeground && `${command} `.includes(` PWD=${workspace} `);
  return clis.filter((row) => !clis.some(({ pid }) => pid === row.parent) && isOpen(row));
}

/** Kills what is there now and says whether there was anything. All are stopped first, so that none sees another die. */
export function killProcesses(territory: Territory): boolean {
  const found = processesOf(territory);
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const { pid } of found) attempt(() => process.kill(pid, signal));
  return found.length > 0;
}
