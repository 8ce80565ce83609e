import { resolve } from 'node:path';
import type { Env } from '@aiq/os/env';
import { userHome } from '@aiq/os/env';
import { statOf } from '@aiq/os/files';
import type { Profile } from '../provider.ts';
import { everyday } from './everyday.ts';
import { linkHome } from './home.ts';
import { billingFault, isOrdinary, seal, unseal } from './login.ts';
import { settingOf, statePath } from './settings.ts';
import { trustFile } from './trust.ts';

function outside({ GEMINI_CLI_HOME: _home, GEMINI_CLI: _shell, GEMINI_CLI_NO_RELAUNCH: _child, ...env }: Env): Env {
  return unseal(env);
}

export const geminiProfile: Profile = {
  name: 'gemini',
  label: 'Gemini CLI',
  install: 'npm install -g @google/gemini-cli',
  ordinaryHome(env) {
    const dir = resolve(env.GEMINI_CLI_HOME || userHome(env));
    return { dir, shared: dir, implicit: !env.GEMINI_CLI_HOME };
  },
  outside,
  environment(home, env) {
    const aimed = seal(home, outside(env));
    if (!home.implicit) aimed.GEMINI_CLI_HOME = home.dir;
    if (isOrdinary(home)) return aimed;
    // All homes would share the keychain's one entry.
    aimed.GEMINI_FORCE_FILE_STORAGE = 'true';
    aimed.GEMINI_CLI_TRUSTED_FOLDERS_PATH = trustFile(home, env);
    // The home's settings are a copy, and may have been changed to lack the user's choice of a sandbox.
    const sandbox = settingOf(home.shared, 'tools.sandbox');
    if (sandbox && !settingOf(home.dir, 'tools.sandbox') && (sandbox as { enabled?: boolean }).enabled !== false) {
      aimed.GEMINI_SANDBOX ||= typeof sandbox === 'string' ? sandbox : 'true';
    }
    return aimed;
  },
  linkHome,
  loginStamp: (home) => `${statOf(statePath(home.dir, 'google_accounts.json'))?.mtimeMs}`,
  billing: async (cli, _args, cwd) => ({ detour: billingFault(cli, cwd), models: [], tier: null }),
  everyday,
};
