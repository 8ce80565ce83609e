import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { identify } from '@aiq/os/process-identity';
import { attempt, write } from '@aiq/rehearsal/files';
import type { World } from '@aiq/rehearsal/world';

/** Installs the shims and puts them first on the world's PATH. */
export async function useShims(w: World): Promise<void> {
  await w.ok(['shim', 'install']);
  w.env.PATH = `${(await w.ok(['shim', 'path'])).trim()}:${w.env.PATH}`;
}

/** Has aiq run a shell script in place of a vendor's CLI, where a test is about the launch and not the CLI. */
export function useScript(w: World, provider: string, script: string, config = ''): void {
  const file = write(join(w.root, `scripted-${provider}`), `#!/bin/sh\n${script}\n`, 0o755);
  w.configure(`${config}\n[providers.${provider}]\nbinary = "${file}"\n`);
}

export const linesOf = (path: string): string[] =>
  attempt(() => readFileSync(path, 'utf8'), '')
    .split('\n')
    .slice(0, -1);

export const isRunning = (pid: number): boolean => identify(pid) !== null;
