import { join } from 'node:path';
import { World, type WorldOptions } from '@aiq/rehearsal/world';

export const ROOT = join(import.meta.dirname, '../..');
export const AIQ = [process.execPath, join(ROOT, 'bin/aiq.cjs')];
/** Holds the pinned vendor CLIs. */
export const CLI_DIR = join(ROOT, 'node_modules/.bin');

/** A world around this checkout's aiq and pinned CLIs. The caller closes it. */
export const createWorld = (options: Partial<WorldOptions> = {}): Promise<World> =>
  World.create({ aiq: AIQ, cliDirs: [CLI_DIR], ...options });
