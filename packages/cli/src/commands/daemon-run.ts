import { UserError } from '@aiq/core/errors';
import { runDaemon } from '@aiq/daemon/main';
import { startService } from '@aiq/os/service/service';
import { pathsFor } from '@aiq/store/paths';
import { serviceSetting } from '@aiq/store/service-setting';
import { env } from '../context.ts';

/** The exit code by which a service manager knows that the daemon did not stop at the user's wish. */
const TERMINATED = 143;

export async function run({ background }: { background?: boolean }): Promise<void> {
  const paths = pathsFor(env);
  // Where there is a service, it is the one to run the daemon, so that it can restart it.
  if (background && (await startService(serviceSetting(paths, env)))) return;
  const end = await runDaemon(env);
  if (end === 'taken' && !background)
    throw new UserError(`A daemon is running for ${paths.data} already. \`aiq daemon stop\` stops it.`);
  process.exit(end === 'signal' ? TERMINATED : 0);
}
