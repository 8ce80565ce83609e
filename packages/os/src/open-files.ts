import { readdir, readlink } from 'node:fs/promises';
import { execa } from 'execa';

async function holds(pid: string, paths: string[]): Promise<boolean> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const targets = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
  return targets.some((target) => paths.includes(target));
}

/** A process of this user's that has one of these files open. */
export async function holderOf(paths: string[]): Promise<number | null> {
  if (paths.length === 0) return null;
  if (process.platform !== 'linux') {
    const { stdout } = await execa('/usr/sbin/lsof', ['-t', '--', ...paths], { reject: false });
    return Number.parseInt(stdout, 10) || null;
  }
  for (const name of await readdir('/proc')) if (/^\d+$/.test(name) && (await holds(name, paths))) return Number(name);
  return null;
}
