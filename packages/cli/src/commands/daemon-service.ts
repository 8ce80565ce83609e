import { ensureDaemon, stopDaemon } from '@aiq/api/daemon-control';
import { installService, renderService, uninstallService } from '@aiq/os/service/service';
import { writeLauncher } from '@aiq/store/launcher';
import { pathsFor } from '@aiq/store/paths';
import { serviceSetting } from '@aiq/store/service-setting';
import { listedSessions } from '@aiq/store/sessions';
import { env, open } from '../context.ts';
import { print } from '../output.ts';

export function preview(): void {
  const { path, text } = renderService(serviceSetting(pathsFor(env), env));
  process.stderr.write(`\`aiq daemon install\` would write ${path}:\n`);
  process.stdout.write(text);
}

export async function install(): Promise<void> {
  const { paths } = open();
  writeLauncher(paths);
  // A daemon that was started on demand would keep the service's own from starting.
  const wasRunning = await stopDaemon(paths);
  try {
    print(...(await installService(serviceSetting(paths, env))));
  } catch (error) {
    if (wasRunning) await ensureDaemon(paths, env);
    throw error;
  }
}

export async function uninstall(): Promise<void> {
  const { paths, db } = open();
  print(...(await uninstallService(serviceSetting(paths, env))));
  if (listedSessions(db).every(({ state }) => state.endedAt !== null)) return;
  await ensureDaemon(paths, env);
  print('The daemon keeps running for the sessions that are under way.');
}
