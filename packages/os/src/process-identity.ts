import { closeSync, openSync, readFileSync, readSync } from 'node:fs';

/** Names one process for ever: another that gets the same pid, even after a reboot, has another `start`. */
export type ProcessId = { pid: number; start: string };

/** Where proc(5) puts each field of /proc/N/stat, counted from the one after the command's name. */
export const STAT = {
  state: 0,
  parent: 1,
  group: 2,
  session: 3,
  tty: 4,
  threads: 17,
  startTicks: 19,
  ignoredSignals: 30,
} as const;
/** Makes ps print the same start time for every caller, whatever their language and time zone. */
export const PS_ENV = { LC_ALL: 'C', TZ: 'UTC' };
export const PS = '/bin/ps';
/** Elsewhere, processes are looked up with ps. */
export const USES_PROC = process.platform === 'linux';

/** 52 numbers of at most 20 digits, and a name. */
const statBuffer = Buffer.allocUnsafe(2048);
let bootId: string | undefined;

/** Linux: a live process with the fields of its /proc/N/stat, or null. */
export function readStat(pid: number): { start: string; fields: string[] } | null {
  let text: string;
  try {
    const fd = openSync(`/proc/${pid}/stat`, 'r');
    try {
      text = statBuffer.toString('latin1', 0, readSync(fd, statBuffer));
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    // Anything else, such as running out of file descriptors, must not pass for a death.
    if (/^(ENOENT|ESRCH|EACCES|EPERM)$/.test(`${(error as NodeJS.ErrnoException).code}`)) return null;
    throw error;
  }
  // The name may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', STAT.ignoredSignals + 1);
  // The state is the first thread's, which may end before the others.
  const isZombie = fields[STAT.state] === 'Z' && Number(fields[STAT.threads]) <= 1;
  if (isZombie || fields[STAT.state] === 'X' || text === '') return null;
  bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim();
  return { start: `${bootId}:${fields[STAT.startTicks]}`, fields };
}

/** The time in ps's `lstart` column under PS_ENV. */
export const parseStartTime = (lstart: string): number => Date.parse(`${lstart} UTC`);

/** What ps prints in these columns for one process; empty if there is none. */
function psColumns(pid: number, columns: string[]): string {
  const args = ['-ww', '-p', String(pid), ...columns.flatMap((column) => ['-o', `${column}=`])];
  // Loaded here, since a shim on Linux never needs it and would pay 3 ms.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout, error } = spawnSync(PS, args, { env: PS_ENV, encoding: 'utf8', maxBuffer: Infinity });
  if (error) throw new Error(`could not look up process ${pid}: ${error.message}`);
  return stdout.trim();
}

function startFromPs(pid: number): string | undefined {
  const [, lstart] = /^[^Z\s]\S*\s+(.+)$/.exec(psColumns(pid, ['stat', 'lstart'])) ?? [];
  return lstart && String(parseStartTime(lstart));
}

/** Null if there is no such process, or only its zombie. */
export function identify(pid: number): ProcessId | null {
  if (!Number.isInteger(pid) || pid <= 0) return null;
  const start = USES_PROC ? readStat(pid)?.start : startFromPs(pid);
  return start ? { pid, start } : null;
}

export const isAlive = (id: ProcessId): boolean => identify(id.pid)?.start === id.start;

/** Empty for a process that has gone or is someone else's. */
export function readProc(pid: number, file: 'cmdline' | 'environ'): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The command line with spaces between its arguments, or '' if the process has gone. */
export const commandOf = (pid: number): string =>
  USES_PROC ? readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() : psColumns(pid, ['command']);

/** A negative pid stands for a process group. One that has just ended, or runs under sudo, is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {}
}

/** Holds a token in every process of a launch or a milestone. It also tells a launch's hooks where to report. */
export const LAUNCH_VARIABLE = 'AIQ_LAUNCH';
