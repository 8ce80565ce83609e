import { join } from 'node:path';
import pRetry from 'p-retry';
import type { Env } from '../env.ts';
import { escapeMarkup } from '../markup.ts';
import { runTool } from '../tool.ts';
import { manage, type ServiceManager } from './service-manager.ts';

/** bootout returns before the job has gone, and bootstrap fails until it has. */
const BOOTSTRAP_RETRY = { retries: 5, minTimeout: 200 };

export function launchd(name: string, home: string, env: Env): ServiceManager {
  const label = `local.${name}`;
  const path = join(home, 'Library/LaunchAgents', `${label}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  const job = `${domain}/${label}`;
  const change = (...args: string[]) => manage(['launchctl', ...args], env);
  const print = (target: string) => runTool(['launchctl', 'print', target], env);
  const isLoaded = async (): Promise<boolean> => !(await print(job)).failure;
  return {
    path,
    template: 'launchd/aiq.plist',
    fields: (launcher, variables) => ({
      name: label,
      launcher: escapeMarkup(launcher),
      environment: variables
        .map(([key, value]) => `    <key>${key}</key>\n    <string>${escapeMarkup(value)}</string>`)
        .join('\n'),
    }),
    async unavailable() {
      const { failure } = await print(domain);
      return failure && `launchctl needs you to be logged in at the Mac's screen: ${failure}`;
    },
    async load() {
      if (await isLoaded()) await change('bootout', job);
      await change('enable', job);
      await pRetry(() => change('bootstrap', domain, path), BOOTSTRAP_RETRY);
    },
    async unload(removeFile) {
      if (await isLoaded()) await change('bootout', job);
      await removeFile();
    },
    start: async () => ((await isLoaded()) ? change('kickstart', job) : change('bootstrap', domain, path)),
    isActive: async () => /^\s*state = running$/m.test((await print(job)).stdout),
    lingers: async () => null,
  };
}
