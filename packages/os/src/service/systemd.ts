import { join } from 'node:path';
import type { Env } from '../env.ts';
import { runTool } from '../tool.ts';
import { manage, type ServiceManager } from './service-manager.ts';

/** One word of a unit file, in which % starts a specifier. */
const quote = (text: string): string => `"${text.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%')}"`;

export function systemd(name: string, home: string, env: Env): ServiceManager {
  const unit = `${name}.service`;
  const path = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd/user', unit);
  const change = (...args: string[]) => manage(['systemctl', '--user', ...args], env);
  const ask = (...args: string[]) => runTool(['systemctl', '--user', ...args], env);
  return {
    path,
    template: 'systemd/aiq.service',
    fields: (launcher, variables) => ({
      // $ is special in a command line, but not in Environment=.
      launcher: quote(launcher).replaceAll('$', () => '$$'),
      environment: variables.map(([key, value]) => `Environment=${quote(`${key}=${value}`)}`).join('\n'),
    }),
    async unavailable() {
      const { failure } = await ask('show', '--property=Version');
      return failure && `systemctl --user: ${failure}`;
    },
    async load() {
      // By path, since the manager may not share this shell's XDG_CONFIG_HOME.
      await change('enable', path);
      await change('daemon-reload');
      await change('restart', unit);
    },
    async unload(removeFile) {
      await change('disable', '--now', unit);
      await removeFile();
      await change('daemon-reload');
    },
    start: () => change('start', unit),
    async isActive() {
      const { stdout } = await ask('is-active', unit);
      return stdout ? stdout === 'active' : null;
    },
    async lingers() {
      const user = String(process.getuid?.());
      const { stdout, failure } = await runTool(['loginctl', 'show-user', user, '--property=Linger'], env);
      if (failure) return failure.includes('not logged in or lingering') ? false : null;
      return stdout === 'Linger=yes';
    },
  };
}
