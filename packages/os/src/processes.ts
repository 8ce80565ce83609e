import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { type, uptime } from 'node:os';
import { type ProcessId, PS, PS_ENV, parseStartTime, readProc, readStat, STAT, USES_PROC } from './process-identity.ts';

export type Process = ProcessId & {
  parent: number;
  group: number;
  /** It began a Unix session, as each command of an agent does. */
  leadsSession: boolean;
  /** The controlling terminal, spelled as tmux's pane_tty is: /dev/pts/3, /dev/ttys003. */
  tty: string | null;
  /** To 10 ms on Linux; rounded down to the second on macOS. */
  startedAt: number;
  /** Exact on Linux. The ps of macOS cannot tell, so there it means that a shell ran it, or an ancestor, with nohup. */
  ignoresHangup: boolean;
};

/** A process, and its command line followed by its environment, with nothing but spaces to tell them apart. */
type PsRow = { process: Process; words: string };

/** /proc counts in USER_HZ, which is 100 on everything that Node runs on. */
const MS_PER_TICK = 10;
/** The major device number of /dev/pts/N. */
const PTS_MAJOR = 136;
/** Only the ps of macOS has -E, which adds each process's environment, except that of Apple's own programs. */
const PS_ALL = type() === 'Darwin' ? '-AwwE' : '-Aww';
const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'tty', 'stat', 'lstart', 'command'].flatMap((c) => ['-o', `${c}=`]);
const PS_ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +([^Z\s]\S*) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) *(.*)$/gm;

let lastListing = new Map<number, PsRow>();

function ttyName(device: number): string | null {
  if (device === 0) return null;
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00);
  return major === PTS_MAJOR ? `/dev/pts/${minor}` : `/dev/char/${major}:${minor}`;
}

/** Synchronous, because these reads never wait for a disk and the thread pool would cost more than they do. */
function listFromProc(): Process[] {
  const bootedAt = Math.round(Date.now() - uptime() * 1000);
  const processes: Process[] = [];
  for (const name of readdirSync('/proc')) {
    const pid = Number(name);
    const stat = pid > 0 ? readStat(pid) : null;
    if (!stat) continue;
    const { start, fields } = stat;
    processes.push({
      pid,
      start,
      parent: Number(fields[STAT.parent]),
      group: Number(fields[STAT.group]),
      leadsSession: fields[STAT.session] === name,
      tty: ttyName(Number(fields[STAT.tty])),
      startedAt: bootedAt + Number(fields[STAT.startTicks]) * MS_PER_TICK,
      // SIGHUP is the lowest bit.
      ignoresHangup: Number(fields[STAT.ignoredSignals]) % 2 === 1,
    });
  }
  return processes;
}

/** Reads what ps prints for PS_COLUMNS, by pid. Zombies are left out. */
export function parsePs(listing: string): Map<number, PsRow> {
  const rows = new Map<number, PsRow>();
  for (const [, pid, parent, group, tty = '?', state = '', lstart = '', words = ''] of listing.matchAll(PS_ROW)) {
    const startedAt = parseStartTime(lstart);
    rows.set(Number(pid), {
      words,
      process: {
        pid: Number(pid),
        start: String(startedAt),
        parent: Number(parent),
        group: Number(group),
        leadsSession: state.includes('s'),
        tty: tty.startsWith('?') ? null : `/dev/${tty}`,
        startedAt,
        // bash and zsh put the path of the command that they start in $_.
        ignoresHangup: / _=\S*\/nohup( |$)/.test(words),
      },
    });
  }
  const heirs = [...rows.values()].map((row) => row.process).filter((each) => each.ignoresHangup);
  for (const heir of heirs) {
    for (const { process: child } of rows.values()) {
      if (child.parent !== heir.pid || child.ignoresHangup) continue;
      child.ignoresHangup = true;
      heirs.push(child);
    }
  }
  return rows;
}

/** Every live process of the machine. */
export async function listProcesses(): Promise<Process[]> {
  if (USES_PROC) return listFromProc();
  const listing = await new Promise<string>((resolve, reject) =>
    execFile(PS, [PS_ALL, ...PS_COLUMNS], { env: PS_ENV, maxBuffer: Infinity }, (error, stdout, stderr) =>
      error ? reject(new Error(`could not list processes: ${stderr || error.code}`)) : resolve(stdout),
    ),
  );
  lastListing = parsePs(listing);
  return [...lastListing.values()].map((row) => row.process);
}

/** Whether a process from the latest listing was started with this variable, as far as the system shows it. */
export function hasVariable(p: Process, name: string, value: string): boolean {
  if (USES_PROC) return `\0${readProc(p.pid, 'environ')}`.includes(`\0${name}=${value}\0`);
  const row = lastListing.get(p.pid);
  return row?.process.start === p.start && `${row.words} `.includes(` ${name}=${value} `);
}
