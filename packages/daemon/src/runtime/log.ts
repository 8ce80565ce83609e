// biome-ignore-all lint/correctness/noUnresolvedImports: Biome cannot read the exports of these CommonJS libraries.
import { join } from 'node:path';
import { makePrivateDir, type Paths } from '@aiq/store/paths';
import { type Logger, pino } from 'pino';
import roll from 'pino-roll';

export type Log = Logger;

/** An error's message can quote a command line, and so a prompt. Where it was thrown and its code cannot. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, syscall, command } = error as NodeJS.ErrnoException & { command?: string };
  const quotes = command !== undefined || error instanceof SyntaxError;
  const frames = error.stack?.split('\n').filter((line) => /^ {4}at /.test(line));
  return {
    type: error.name,
    code,
    syscall,
    message: quotes ? undefined : error.message.slice(0, 300),
    at: frames?.slice(0, 5),
  };
}

/** Keeps three files of 2 MB. A full disk loses log lines, and nothing else. */
export async function openLog(paths: Paths): Promise<Logger> {
  const file = join(makePrivateDir(paths.logs), 'daemon.log');
  const limit = { count: 2, removeOtherLogFiles: true };
  const stream = await roll({ file, size: '2m', limit, sync: true, mode: 0o600, maxLength: 1024 * 1024 });
  stream.on('error', () => {});
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: describeError } }, stream);
}
