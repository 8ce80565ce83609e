import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Services } from './services.ts';

/** Makes a file again whenever it has gone, as after a clean-up of /tmp or of the data folder. */
export function keepInPlace({ events, retries, log }: Services, path: string, make: () => unknown): void {
  events.on('pulse', () => {
    if (existsSync(path)) return;
    log.warn({ file: basename(path) }, 'a file of the daemon has gone');
    retries.attempt(`put ${basename(path)} back`, () => existsSync(path) || make());
  });
}
