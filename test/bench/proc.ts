/** What a process has used, by Linux's own accounts. */
import { readdirSync, readFileSync } from 'node:fs';
import type { World } from '@aiq/rehearsal/world';

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');

export const daemonPid = async (w: World): Promise<number> => (await w.json<{ pid: number }>('daemon', 'status')).pid;

/** Resident memory, with the pages that it shares with other processes: now, or at its peak. */
export const megabytes = (pid: number, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(pid, 'status'))?.[1]) / 1024;

/** Of all its threads. */
export const cpuMs = (pid: number): number =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, id) => sum + Number.parseInt(read(pid, `task/${id}/schedstat`), 10),
    0,
  ) / 1e6;

export const bytesRead = (pid: number): number => Number(/rchar: (\d+)/.exec(read(pid, 'io'))?.[1]);

/** Its live children, and the page faults of its dead ones. No child can come, or come and go, without changing this. */
export function childrenMark(pid: number): string {
  const faults = read(pid, 'stat').split(') ').at(-1)?.split(' ')[8];
  return `${read(pid, `task/${pid}/children`)}${faults}`;
}
