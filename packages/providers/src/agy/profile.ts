import { resolve } from 'node:path';
import { refusal } from '@aiq/core/errors';
import { userHome } from '@aiq/os/env';
import { peekSettings } from '../loose-json.ts';
import type { Profile } from '../provider.ts';
import { everyday } from './everyday.ts';
import { paymentOf, settingsPath } from './settings.ts';

export const agyProfile: Profile = {
  name: 'agy',
  label: 'Antigravity',
  install: 'curl -fsSL https://antigravity.google/cli/install.sh | bash',
  ordinaryHome(env) {
    const dir = resolve(userHome(env), '.gemini/antigravity-cli');
    return { dir, shared: dir, implicit: true };
  },
  outside: (env) => env,
  environment(home, env) {
    const { GEMINI_API_KEY: _key, GOOGLE_GEMINI_BASE_URL: _url, ...rest } = env;
    return peekSettings(settingsPath(home)).modelProvider === 'gemini' ? env : rest;
  },
  linkHome(home) {
    if (home.dir === home.shared) return [];
    throw refusal(
      'bad-flags',
      'Antigravity keeps one login for each OS user, so it cannot have a home of its own. ' +
        'Adopt that login with `aiq account add agy NAME --current`.',
    );
  },
  // Its login is in the system's keyring, and it never says whose that is.
  loginStamp: () => '',
  async billing({ home }) {
    const paid = paymentOf(home).credits ? `${settingsPath(home)} sets useG1Credits` : undefined;
    return { paid, models: [], tier: null };
  },
  everyday,
};
