/** SQLite's addon is made for the Node that installed aiq, and the user's default Node can change. */
import { existsSync, readFileSync } from 'node:fs';
import { UserError } from '@aiq/core/errors';
import { realPath } from '@aiq/os/files';
import { installRoot, pathsFor } from '@aiq/store/paths';
import { reportFailure } from './failure.ts';

export const isWrongNode = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException | null)?.code === 'ERR_DLOPEN_FAILED';

/** Runs this command again under the Node that aiq last worked with, and returns the exit code. */
export function rerunWithLastNode(): number {
  const { launcher } = pathsFor(process.env);
  const { execPath, env, argv, version } = process;
  const script = existsSync(launcher) ? readFileSync(launcher, 'utf8') : '';
  const node = /^# node (.+)$/m.exec(script)?.[1];
  if (!node || realPath(node) === execPath || !existsSync(node)) {
    return reportFailure(
      new UserError(
        `The aiq in ${installRoot()} was installed with another Node than this one, ${version}. Install it again.`,
      ),
    );
  }
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // Ctrl-C reaches the child too, whose end decides.
  process.on('SIGINT', () => {});
  return spawnSync(node, argv.slice(1), { stdio: 'inherit', env }).status ?? 1;
}
