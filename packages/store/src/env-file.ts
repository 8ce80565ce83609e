/** A session's or a task's environment may hold secrets, so it has an owner-only file that can really be deleted. */
import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Env } from '@aiq/os/env';
import writeFileAtomic from 'write-file-atomic';
import { makePrivateDir } from './paths.ts';

export const envFile = (path: string) => ({
  write(env: Env): void {
    makePrivateDir(dirname(path));
    writeFileAtomic.sync(path, JSON.stringify(env), { mode: 0o600 });
  },
  /** Undefined once the file is gone. */
  read(): Env | undefined {
    try {
      return JSON.parse(readFileSync(path, 'utf8'));
    } catch {
      return undefined;
    }
  },
  delete: (): void => rmSync(path, { force: true }),
});
